# Gitea, used for IT change requests in the repository harbor/changes. Put its address for http://127.0.0.1:3000.
roles:
  junior: {display_name: Engineer}
  lead: {display_name: Change manager}

business_systems:
  gitea:
    display_name: Change requests
    aliases: [Gitea]
    roles: [junior, lead]
    url_rules:
      - url: http://127.0.0.1:3000
    controllers: [browser_core, gitea_labelled, gitea_comment, gitea_close, gitea_label, gitea_merge]
    sign_in:
      steps:
        - {action: goto, value: /user/login}
        - {action: fill, selector: "#user_name", value: "{username}"}
        - {action: fill, selector: "#password", value: "{password}"}
        - {action: press, value: Enter}
      signed_out: {selector: '#navbar a[href^="/user/login"]'}    # a private page is a 404, with no password field
    reads:
      - {method: POST, path: /user/login}
      - {method: POST, path: /user/logout}
      - {method: POST, path: /-/fetch-redirect}    # Gitea sends this after each form

controllers:
  # Gitea's API refuses the browser's cookie. This is the address that its own pages search with.
  gitea_labelled:
    description: Only in Gitea. Lists the open change requests that carry a label.
    examples: [Which open changes are labelled urgent?, 哪些变更标了 urgent]
    patterns: ['(?i)labell?ed (?P<label>\w+)']
    owner: it@example.com
    allowed_business_systems: [gitea]
    side_effects: read_only
    parameters: {type: object, properties: {label: {type: string}}, required: [label]}
    http: {path: /issues/search, query: {labels: "{label}", state: open, type: issues}}

  gitea_comment:
    description: Only in Gitea. Comments on a change request.
    examples: ['Comment "Scheduled for Monday" on change 2', 在变更 2 下评论“周一执行”]
    owner: it@example.com
    allowed_business_systems: [gitea]
    parameters:
      type: object
      properties: {number: {type: integer}, comment: {type: string}}
      required: [number, comment]
    browser:
      - {action: goto, value: "/harbor/changes/issues/{number}"}
      - {action: fill, label: Leave a comment, value: "{comment}"}
      - {action: click, label: Comment}
    requests:
      - {method: POST, path: /*/*/issues/*/comments}

  # Closing is the comment form with one more field.
  gitea_close:
    description: Only in Gitea. Closes or reopens a change request.
    owner: it@example.com
    allowed_business_systems: [gitea]
    allowed_roles: [lead]
    danger_level: high
    requests:
      - {method: POST, path: /*/*/*/*/comments, fields: {status: [close, reopen]}}
      - {method: POST, path: /*/*/issues/status}

  gitea_label:
    description: Only in Gitea. Sets labels, which is how a change is marked as approved.
    owner: it@example.com
    allowed_business_systems: [gitea]
    allowed_roles: [lead]
    danger_level: high
    requests:
      - {method: POST, path: /*/*/*/labels}

  gitea_merge:
    description: Only in Gitea. Merges a pull request.
    owner: it@example.com
    allowed_business_systems: [gitea]
    allowed_roles: [lead]
    danger_level: high
    requests:
      - {method: POST, path: /**/pulls/*/merge}
