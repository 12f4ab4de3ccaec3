business_systems:
  oa:
    display_name: 协同办公系统 OA
    description: Meeting rooms, annual leave and company notices.
    aliases: [OA, 办公系统]
    roles: ["*"]
    url_rules:
      - url: http://127.0.0.1:8103
    kb_collections: [kb_oa]
    controllers:
      - browser_core
      - oa_leave_balance
      - oa_leave_request
      - oa_notice_list
      - oa_notice_publish
      - oa_room_book
      - oa_room_list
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
