workflows:
  crm_order_cancel:
    description: Only in the CRM. Cancels a paid order that has not left the warehouse. 取消尚未发货的订单。
    examples:
      - 客户 C-101 要取消订单 SO-1003
      - SO-1003 不要了，C-101 想撤单
      - 帮 C-101 把 SO-1003 取消掉
      - 客户下错单了，撤销订单
      - Cancel order SO-1003 for customer C-101
      - C-101 no longer wants SO-1003
      - Call off SO-1003 before it ships, C-101 asked
      - The customer ordered by mistake, cancel it
    intent_tags: [cancel_order]
    owner: support-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    allowed_roles: [support_agent]
    parameters:
      type: object
      required: [order, customer]
      properties:
        order: {type: string, title: 订单号 Order, pattern: '^SO-\d+$', examples: [SO-1003]}
        customer: {type: string, title: 客户号 Customer, pattern: '^C-\d+$', examples: [C-101]}
    answer: "订单已取消并退款 Cancelled and refunded: {order}, {refund}, ¥{amount}"
    steps:
      - {call: crm_order_query, arguments: {order: "{order}"}, save_as: found}
      - if: found.status == 'paid'
        then:
          - call: crm_refund_create
            arguments: {order: "{order}", customer: "{customer}", reason: 发货前取消 Cancelled before shipping}
        else:
          - fail: "只能取消未发货的订单。Only an unshipped order can be cancelled, and {order} is {found.status}."
