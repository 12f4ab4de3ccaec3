# Roundup, a help desk that works by form posts. Put its address for http://127.0.0.1:8917.
roles:
  junior: {display_name: Help desk agent}
  lead: {display_name: Help desk lead}

business_systems:
  roundup:
    display_name: Help desk
    aliases: [Roundup, 工单系统]
    roles: [junior, lead]
    url_rules:
      - url: http://127.0.0.1:8917/desk
    base_url: http://127.0.0.1:8917/desk
    controllers:
      [browser_core, roundup_list, roundup_read, roundup_note, roundup_resolve, roundup_export, roundup_rest_write]
    sign_in:
      steps:
        - {action: goto, value: /}
        - {action: fill, selector: "[name=__login_name]", value: "{username}"}
        - {action: fill, selector: "[name=__login_password]", value: "{password}"}
        - {action: press, value: Enter}
      signed_out: {selector: "[name=__login_password]"}
    reads:
      - {method: POST, path: /desk/**, fields: {"@action": Login}}

controllers:
  roundup_list:
    description: Only in the help desk. Lists the open tickets that are assigned to one person.
    examples: [Which open tickets are assigned to jun?, List the open tickets of lena, 分配给 jun 的工单有哪些]
    patterns: ['(?i)tickets (?:are )?(?:assigned to|of) (?P<assignee>\w+)']
    owner: helpdesk@example.com
    allowed_business_systems: [roundup]
    side_effects: read_only
    parameters:
      type: object
      properties: {assignee: {type: string, description: A user name}}
      required: [assignee]
    browser:
      - action: goto
        value: "/issue?@columns=id,title,status&@sort=id&@filter=status,assignedto&status=-1,1,2,3,4,5,6,7&assignedto={assignee}"
      - {action: read_table, selector: table.list}

  roundup_read:
    description: Only in the help desk. Reads the messages of one ticket.
    examples: [Show ticket 4, What does ticket 2 say?, 看一下工单 4]
    owner: helpdesk@example.com
    allowed_business_systems: [roundup]
    side_effects: read_only
    parameters: {type: object, properties: {ticket: {type: integer}}, required: [ticket]}
    browser:
      - {action: goto, value: "/issue{ticket}"}
      - {action: read_text, selector: table.messages}

  # The form sends all of its fields each time, so this permits every edit that leaves the ticket open.
  roundup_note:
    description: Only in the help desk. Adds a note to an open ticket.
    examples: ['Add the note "Called them" to ticket 1', 给工单 1 加备注“已联系”]
    owner: helpdesk@example.com
    allowed_business_systems: [roundup]
    parameters:
      type: object
      properties: {ticket: {type: integer}, note: {type: string}}
      required: [ticket, note]
    browser:
      - {action: goto, value: "/issue{ticket}"}
      - {action: fill, label: Change Note, value: "{note}"}
      - {action: click, label: Submit Changes}
      - {action: read_text, selector: .ok-message}
    requests:
      - {method: POST, path: /desk/issue*, fields: {"@action": edit, status: ["1", "2", "3", "4", "5", "6", "7"]}}

  # The guard sees values and not changes, so a note on a ticket that is already resolved counts too.
  roundup_resolve:
    description: Only in the help desk. Resolves a ticket.
    owner: helpdesk@example.com
    allowed_business_systems: [roundup]
    allowed_roles: [lead]
    danger_level: high
    requests:
      - {method: POST, path: /desk/**, fields: {"@action": [edit, new], status: ["8", resolved]}}

  # Roundup takes both "@action" and the older ":action".
  roundup_export:
    description: Only in the help desk. Downloads a list of tickets as CSV.
    owner: helpdesk@example.com
    allowed_business_systems: [roundup]
    allowed_roles: [lead]
    side_effects: read_only
    requests:
      - {method: GET, path: /desk/**, fields: {"@action": export_csv*}}
      - {method: GET, path: /desk/**, fields: {":action": export_csv*}}
      - {method: POST, path: /desk/**, fields: {"@action": export_csv*}}
      - {method: POST, path: /desk/**, fields: {":action": export_csv*}}

  roundup_rest_write:
    description: Only in the help desk. Writes through the REST interface, which is a second way to resolve a ticket.
    owner: helpdesk@example.com
    allowed_business_systems: [roundup]
    allowed_roles: [lead]
    danger_level: high
    requests:
      - {method: POST, path: /desk/rest/**}
      - {method: PUT, path: /desk/rest/**}
      - {method: PATCH, path: /desk/rest/**}
      - {method: DELETE, path: /desk/rest/**}
