business_systems:
  crm:
    display_name: 客户管理系统 CRM
    description: Contacts, opportunities, sales orders and after-sale service.
    aliases: [CRM, 客户管理系统, 客户系统]
    roles: [sales_manager, sales_rep, support_agent]
    url_rules:
      - url: http://127.0.0.1:8101
    kb_collections: [kb_crm]
    controllers:
      - browser_core
      - crm_contact_search
      - crm_export_contacts
      - crm_followup_add
      - crm_logistics_track
      - crm_opportunity_list
      - crm_order_query
      - crm_price_adjust
      - crm_refund_create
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
