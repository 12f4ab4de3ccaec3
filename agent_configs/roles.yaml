roles:
  sales_rep: {display_name: 销售专员 Sales rep, description: Looks after customers and opportunities.}
  sales_manager: {display_name: 销售主管 Sales manager, description: Leads the sales team and decides on prices.}
  support_agent: {display_name: 客服专员 Support agent, description: Answers customers about orders and refunds.}
  warehouse_clerk: {display_name: 仓库管理员 Warehouse clerk, description: Keeps the stock and asks for purchases.}
  purchasing_manager: {display_name: 采购主管 Purchasing manager, description: Approves purchases and stock corrections.}
