business_systems:
  erp:
    display_name: 进销存系统 ERP
    description: Stock levels and purchase orders.
    aliases: [ERP, 进销存]
    roles: [purchasing_manager, sales_manager, sales_rep, warehouse_clerk]
    url_rules:
      - url: http://127.0.0.1:8102
    kb_collections: [kb_erp]
    controllers:
      - browser_core
      - erp_item_lookup
      - erp_low_stock
      - erp_purchase_approve
      - erp_purchase_create
      - erp_purchase_list
      - erp_stock_adjust
    reads:
      - {method: POST, path: /login}
      - {method: POST, path: /logout}
    sign_in:
      steps:
        - {action: goto, value: /login}
        - {action: fill, label: 用户名 Username, value: "{username}"}
        - {action: fill, label: 密码 Password, value: "{password}"}
        - {action: click, selector: form.stack button}
        - {action: wait, selector: header nav}
