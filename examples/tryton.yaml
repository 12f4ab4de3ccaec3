# Tryton, a single-page ERP whose reads and writes are all JSON-RPC posts to one path.
# Put its address for http://127.0.0.1:8069, and its database's name for "erp".
# Start sessions at /#erp: at the bare address it asks for the user name again, even with a saved login.
roles:
  junior: {display_name: Sales assistant}
  lead: {display_name: Sales lead}

business_systems:
  tryton:
    display_name: ERP
    aliases: [Tryton]
    roles: [junior, lead]
    url_rules:
      - url: http://127.0.0.1:8069
    controllers: [
      browser_core, tryton_orders, tryton_order, tryton_low_stock,
      tryton_sale_edit, tryton_sale_confirm, tryton_sale_price, tryton_export,
    ]
    sign_in:
      steps:
        - {action: fill, selector: "#login", value: "{username}"}
        - {action: press, value: Enter}
        - {action: fill, selector: "input[type=password]", value: "{password}", timeout_ms: 15000}
        - {action: press, value: Enter}
        - {action: wait, selector: "#menu td", timeout_ms: 30000}
      signed_out: {selector: "input#login, .modal input[type=password]"}
    reads:
      - {method: POST, path: /erp/session/login}
      - method: POST
        path: /rpc/
        fields: {method: [common.server.version, common.db.list, common.authentication.services]}
      - method: POST    # the client remembers the device, and which rows are unfolded
        path: /erp/rpc/
        fields: {method: [model.res.user.device.renew, model.ir.ui.view_tree_state.set]}
      - method: POST    # the list_ verbs are spelt out, since "*.list_*" would match model.product.list_price.write
        path: /erp/rpc/
        fields:
          method: [
            "*.read", "*.search", "*.search_read", "*.search_count", "*.get", "*.get_*", "*.resources",
            "*.fields_get", "*.fields_view_get", "*.view_toolbar_get", "*.default_get", "*.pre_validate",
            "*.on_change", "*.on_change_*", "*.autocomplete", "*.autocomplete_*",
            "*.list_icons", "*.list_models", "*.list_history",
          ]

controllers:
  tryton_orders:
    description: Only in the ERP. Lists the sales orders, with their customers, amounts and states.
    examples: [List the sales orders, What is the state of our orders?, 列出销售订单]
    owner: erp@example.com
    allowed_business_systems: [tryton]
    side_effects: read_only
    browser:
      - {action: goto, value: "/#erp/model/sale.sale"}
      - {action: wait, selector: ".tab-pane.active table.tree", value: Untaxed, timeout_ms: 20000}
      - {action: wait, selector: ".tab-pane.active table.tree tbody", value: ".", timeout_ms: 20000}
      - {action: read_table, selector: ".tab-pane.active table.tree"}

  # These two claim nothing, since the system's reads already cover them.
  tryton_order:
    description: Only in the ERP. Gives the total and state of one sales order, by the customer's reference.
    examples: [Total and state of order PO-7001, 订单 PO-7002 的金额和状态]
    owner: erp@example.com
    allowed_business_systems: [tryton]
    side_effects: read_only
    parameters: {type: object, properties: {reference: {type: string}}, required: [reference]}
    requests: []
    http:
      method: POST
      path: /erp/rpc/
      json:
        id: 1
        method: model.sale.sale.search_read
        params: [[[reference, "=", "{reference}"]], 0, 10, null, [reference, total_amount, state], {}]

  tryton_low_stock:
    description: Only in the ERP. Lists the products that have fewer than some number in stock.
    examples: [Which products have fewer than 10 in stock?, 哪些产品库存少于 10]
    owner: erp@example.com
    allowed_business_systems: [tryton]
    side_effects: read_only
    parameters: {type: object, properties: {below: {type: integer}}, required: [below]}
    requests: []
    http:
      method: POST
      path: /erp/rpc/
      json:
        id: 1
        method: model.product.product.search_read
        params: [[[quantity, "<", "{below}"]], 0, 100, null, [code, quantity], {locations: [3]}]    # the storage zone

  tryton_sale_edit:
    description: Only in the ERP. Edits a sales order, but not its prices or its state.
    owner: erp@example.com
    allowed_business_systems: [tryton]
    requests:
      - {method: POST, path: /erp/rpc/, fields: {method: model.sale.sale.write}}

  tryton_sale_confirm:
    description: Only in the ERP. Confirms a sales order.
    owner: erp@example.com
    allowed_business_systems: [tryton]
    allowed_roles: [lead]
    danger_level: high
    requests:
      - {method: POST, path: /erp/rpc/, fields: {method: model.sale.sale.confirm}}
      - {method: POST, path: /erp/rpc/, fields: {method: model.sale.sale.write, state: "*"}}

  # A new price lies deep inside an ordinary write. Reads carry unit_price too, so the method is named as well.
  tryton_sale_price:
    description: Only in the ERP. Sets the unit price of an order line, or adds a line.
    owner: erp@example.com
    allowed_business_systems: [tryton]
    allowed_roles: [lead]
    danger_level: high
    requests:
      - method: POST
        path: /erp/rpc/
        fields: {method: [model.sale.*.write, model.sale.*.create, model.sale.*.copy], unit_price: "*"}

  tryton_export:
    description: Only in the ERP. Exports records as CSV.
    owner: erp@example.com
    allowed_business_systems: [tryton]
    allowed_roles: [lead]
    side_effects: read_only
    requests:
      - {method: POST, path: /erp/rpc/, fields: {method: "*.export_data*"}}
      - {method: GET, path: /erp/data/**}
