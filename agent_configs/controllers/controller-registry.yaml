controllers:
  crm_contact_search:
    description: Only in the CRM. Finds contacts by name, phone or company. 按姓名、电话或公司查找联系人。
    examples:
      - 查一下张三的电话
      - 王五的邮箱是什么
      - 青松科技的联系人是谁
      - 搜索联系人赵六
      - 帮我找一下李四的联系方式
      - Who is our contact at Birch?
      - What is Jane Doe's phone number?
      - Find the contact John Roe
      - Look up the email address of Jane
    patterns:
      - '^(?:请|帮我)?(?:查一下|查查|查询|找一下|查|找)\s*(?P<keyword>[^的\s]{2,12})\s*的(?:电话|手机|邮箱|联系方式|联系人)'
      - '(?i)\bcontacts? at (?P<keyword>\w+)'
    intent_tags: [find_contact]
    owner: crm-team@example.com
    version: 1.2.0
    allowed_business_systems: [crm]
    required_kb: kb_crm
    side_effects: read_only
    danger_level: low
    parameters:
      type: object
      required: [keyword]
      properties:
        keyword:
          type: string
          title: 姓名或公司 Name or company
          examples: [张三, 王五, 青松科技, 赵六, 李四, Birch, Jane Doe, John Roe, Jane]
    http: {method: GET, path: /api/contacts, query: {q: "{keyword}"}}

  crm_opportunity_list:
    description: Only in the CRM. Lists the sales pipeline, with each opportunity's stage and value. 列出商机及其阶段和金额。
    examples:
      - 看看现在有哪些商机
      - 销售漏斗里都有什么
      - 列出所有商机和金额
      - 哪些单子还在谈判阶段
      - Show the sales pipeline
      - List our opportunities
      - Which deals are at the proposal stage?
      - What are the open deals worth?
    intent_tags: [list_opportunities]
    owner: crm-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    allowed_roles: [sales_manager, sales_rep]
    side_effects: read_only
    danger_level: low
    http: {method: GET, path: /api/opportunities}

  crm_followup_add:
    description: Only in the CRM. Records a follow-up note about a call or a visit. 为客户添加一条跟进记录。
    examples:
      - 给青松科技添加跟进：已电话沟通
      - 记一条跟进记录
      - 刚拜访完红枫制造，帮我记下来
      - 为白桦贸易写一条跟进：下周演示
      - "Add a follow-up for Birch: demo next week"
      - Log my call with Maple Works
      - Record a note about today's customer visit
      - "Save a follow-up for Cedar: quote sent"
    patterns:
      - '[给为](?P<customer>[^，,：:\s]{2,12}?)(?:添加|加|记|写)(?:一?条)?跟进(?:记录)?[：:]\s*(?P<note>.+)'
      - '(?i)follow-?up for (?P<customer>[^:]+):\s*(?P<note>.+)'
    intent_tags: [add_followup]
    owner: crm-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    allowed_roles: [sales_manager, sales_rep]
    side_effects: write_own
    danger_level: low
    parameters:
      type: object
      required: [customer, note]
      properties:
        customer: {type: string, title: 客户 Customer, examples: [青松科技, 红枫制造, 白桦贸易, Birch, Maple Works, Cedar]}
        note: {type: string, title: 跟进内容 Note, examples: [已电话沟通, 下周演示, demo next week, quote sent]}
    answer: "已记录 Saved: {customer}, {note}"
    http: {method: POST, path: /api/followups, json: {customer: "{customer}", note: "{note}"}}
    requests:
      - {method: POST, path: /api/followups}
      - {method: POST, path: /followups}

  crm_price_adjust:
    description: Only in the CRM. Changes the agreed price of one order. 修改一张订单的成交价。
    examples:
      - 把订单 SO-1001 的价格改成 900
      - SO-1003 改价为 3200 元
      - 给 SO-1002 降价到 800
      - 调整这张订单的成交价
      - Change the price of SO-1001 to 900
      - Reprice order SO-1004 at 500
      - Discount SO-1003 down to 3000
      - Set a new price on this order
    patterns:
      - '(?i)(?P<order>SO-\d+).*(?:价格改|改价|降价|调价)[成为到至]\s*(?P<price>\d+(?:\.\d+)?)'
      - '(?i)(?:change|set) the price of (?:order )?(?P<order>SO-\d+) to (?P<price>\d+(?:\.\d+)?)'
    intent_tags: [change_price]
    owner: crm-team@example.com
    version: 1.1.0
    allowed_business_systems: [crm]
    allowed_roles: [sales_manager]
    danger_level: high
    parameters:
      type: object
      required: [order, price]
      properties:
        order: {type: string, title: 订单号 Order, pattern: '^SO-\d+$', examples: [SO-1001]}
        price: {type: number, title: 价格 Price, minimum: 0}
    answer: "{order} 的价格已改为 {price}。The price of {order} is now {price}."
    http: {method: POST, path: "/api/orders/{order}/price", json: {price: "{price}"}}
    requests:
      - {method: POST, path: /api/orders/*/price}
      - {method: POST, path: /orders/*/price}

  crm_export_contacts:  # no implementation: a permission to press the page's own export link
    description: Only in the CRM. Exports the whole contact list as a file. 导出全部联系人名单。
    examples:
      - 导出全部联系人
      - 把客户名单下载成表格
      - 我要一份完整的通讯录文件
      - 导出客户资料到 CSV
      - Export all contacts
      - Download the customer list as a spreadsheet
      - Give me a CSV of the whole address book
      - Save every contact to a file
    intent_tags: [export_contacts]
    owner: crm-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    allowed_roles: [sales_manager]
    side_effects: read_only
    danger_level: high
    requests: [{method: GET, path: /export}]

  crm_order_query:
    description: Only in the CRM. Shows one sales order's customer, item, amount and status. 查询一张销售订单的详情。
    examples:
      - 查一下订单 SO-1001
      - SO-1002 是什么状态
      - 订单 SO-1003 买的是什么
      - 看看 SO-1005 的金额和客户
      - Show order SO-1001
      - What is the status of SO-1003?
      - Which customer placed SO-1004?
      - Pull up the details and amount of SO-1002
    intent_tags: [query_order]
    owner: support-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    side_effects: read_only
    danger_level: low
    parameters:
      type: object
      required: [order]
      properties:
        order: {type: string, title: 订单号 Order, pattern: '^SO-\d+$', examples: [SO-1001]}
    output_schema: {type: object, required: [order, customer, status, tracking]}
    context: {writes: {found_order: result}}
    masked: [address]
    ambiguous: [order]
    retries: 1
    http: {method: GET, path: "/api/orders/{order}"}
    sample:
      arguments: {order: SO-1002}
      response: {order: SO-1002, customer: C-102, status: delivered, tracking: CF-880102}

  crm_logistics_track:  # declares no context, so it can neither read an order's address nor change its status
    description: Only in the CRM. Tracks a parcel by the carrier's waybill number. 按运单号查询承运商的轨迹。
    examples:
      - 查运单 CF-880101
      - 运单号 CF-880102 的轨迹
      - 快递单 CF-880104 签收了吗
      - CF-880105 这个运单现在在哪
      - Track waybill CF-880101
      - Look up tracking number CF-880104
      - Has CF-880102 been signed for?
      - What does the carrier say about CF-880105?
    patterns: ['(?P<tracking>CF-\d+)']
    intent_tags: [track_parcel]
    owner: support-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    side_effects: read_only
    danger_level: low
    parameters:
      type: object
      required: [tracking]
      properties:
        tracking: {type: string, title: 运单号 Tracking number, pattern: '^CF-\d+$', examples: [CF-880101]}
    retries: 1
    answer: "{order}, {carrier} {tracking}: {progress}"
    http: {method: GET, path: "/api/shipments/{tracking}"}

  crm_refund_create:
    description: Only in the CRM. Refunds an order to the customer who placed it. 为客户本人的订单办理售后退款。
    examples:
      - 客户 C-102 要求退款，订单 SO-1002
      - 给客户 C-104 的订单 SO-1005 办理退款
      - SO-1002 商品有质量问题，给 C-102 退钱
      - 发起售后退款
      - Refund order SO-1002 for customer C-102
      - Customer C-104 wants their money back on SO-1005
      - Issue a refund to C-102, the item in SO-1002 is faulty
      - Start an after-sale refund
    intent_tags: [refund_order]
    owner: support-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    allowed_roles: [support_agent]
    depends_on: [crm_order_query]
    required_context: [found_order]
    masked: [address]
    preconditions:
      - "context.found_order.order == args.order // 请先查询这张订单。Look this order up first."
      - "context.found_order.customer == args.customer // 该订单不属于这位客户。This order belongs to another customer."
    danger_level: high
    parameters:
      type: object
      required: [order, customer]
      properties:
        order: {type: string, title: 订单号 Order, pattern: '^SO-\d+$', examples: [SO-1002]}
        customer: {type: string, title: 客户号 Customer, pattern: '^C-\d+$', examples: [C-102]}
        reason: {type: string, title: 原因 Reason, default: 客户申请 Customer request}
    answer: "已创建退款单 Refund created: {refund}, {order}, ¥{amount}"
    http: {method: POST, path: "/api/orders/{order}/refund", json: {reason: "{reason}"}}
    sample:
      arguments: {order: SO-1002, customer: C-102}
      context: {found_order: {order: SO-1002, customer: C-102}}
      response: {refund: RF-3002, order: SO-1002, amount: 860}
    requests:
      - {method: POST, path: /api/orders/*/refund}
      - {method: POST, path: /orders/*/refund}

  erp_low_stock:  # the inventory has no API, so this one works the page
    description: Only in the ERP. Lists the SKUs whose stock is below a level. 列出库存低于某个数量的 SKU。
    examples:
      - 查一下库存低于 20 的商品
      - 哪些 SKU 快没货了
      - 库存不足 5 件的物料有哪些
      - 列出需要补货的商品
      - 看看缺货清单
      - Which SKUs have stock below 10?
      - Show the items that are running low
      - List everything with fewer than 5 units left
      - What do we need to restock?
    patterns:
      - '库存(?:低于|少于|小于|不足|不到)\s*(?P<below>\d+)\s*[件个]?的'
      - '(?i)\b(?:skus?|items|products)\b.*\b(?:below|under|less than|fewer than) (?P<below>\d+)'
    intent_tags: [low_stock]
    owner: erp-team@example.com
    version: 1.0.0
    allowed_business_systems: [erp]
    side_effects: read_only
    danger_level: low
    parameters:
      type: object
      properties:
        below: {type: integer, title: 库存低于 Stock below, minimum: 0, default: 10}
    browser:
      - {action: goto, value: /inventory}
      - {action: fill, label: 库存低于 Stock below, value: "{below}"}
      - {action: click, label: 查询 Search}
      - {action: read_table, selector: "#inventory"}

  erp_item_lookup:
    description: Only in the ERP. Shows one item's quantity, bin and supplier. 查看单个物料的数量、库位和供应商。
    examples:
      - SKU-1001 还有多少
      - 查一下 SKU-1003 放在哪个库位
      - SKU-1007 的供应商是谁
      - 看看物料 SKU-1005 的详情
      - How many of SKU-1002 do we have?
      - Which bin is SKU-1009 in?
      - Who supplies SKU-1004?
      - Look up item SKU-1010
    intent_tags: [find_item]
    owner: erp-team@example.com
    version: 1.0.0
    allowed_business_systems: [erp]
    side_effects: read_only
    danger_level: low
    parameters:
      type: object
      required: [sku]
      properties:
        sku: {type: string, title: SKU, pattern: '^SKU-\d+$', examples: [SKU-1001]}
    http: {method: GET, path: "/api/items/{sku}"}

  erp_purchase_list:
    description: Only in the ERP. Lists purchase orders and how far each has got. 列出采购单及其进度。
    examples:
      - 看看最近的采购单
      - 有哪些采购单在等审批
      - 列出所有采购订单
      - 我们订的货到了没有
      - List the purchase orders
      - Which POs are still pending?
      - Show what we have on order from suppliers
      - What is the status of our recent purchases?
    intent_tags: [list_purchases]
    owner: erp-team@example.com
    version: 1.0.0
    allowed_business_systems: [erp]
    allowed_roles: [purchasing_manager, warehouse_clerk]
    side_effects: read_only
    danger_level: low
    http: {method: GET, path: /api/purchases}

  erp_purchase_create:
    description: Only in the ERP. Asks to buy a quantity of one item from its supplier. 为一个物料新建采购申请。
    examples:
      - 采购 30 个 SKU-1004
      - 给 SKU-1002 下一张采购单，数量 25
      - 帮我订 50 件 SKU-1008
      - 新建采购申请
      - Order 30 units of SKU-1004
      - Create a purchase order for SKU-1006, quantity 20
      - Buy 100 more of SKU-1009
      - Raise a new purchase request
    patterns:
      - '(?:采购|订购|订)\s*(?P<quantity>\d+)\s*[个件台]\s*(?P<sku>SKU-\d+)'
      - '(?i)\b(?:order|buy) (?P<quantity>\d+) (?:units |more )?of (?P<sku>SKU-\d+)'
    intent_tags: [create_purchase]
    owner: erp-team@example.com
    version: 1.0.0
    allowed_business_systems: [erp]
    allowed_roles: [purchasing_manager, warehouse_clerk]
    side_effects: write_own
    parameters:
      type: object
      required: [sku, quantity]
      properties:
        sku: {type: string, title: SKU, pattern: '^SKU-\d+$', examples: [SKU-1004]}
        quantity: {type: integer, title: 数量 Quantity, minimum: 1}
    answer: "已提交采购单 Purchase order submitted: {purchase}, {sku} × {quantity}"
    http: {method: POST, path: /api/purchases, json: {sku: "{sku}", quantity: "{quantity}"}}
    requests:
      - {method: POST, path: /api/purchases}
      - {method: POST, path: /purchases}

  erp_purchase_approve:
    description: Only in the ERP. Signs off a pending PO, which commits the company to pay. 批准一张待审批的采购单。
    examples:
      - 批准采购单 PO-2003
      - PO-2004 我同意了
      - 把 PO-2003 审批通过
      - 通过这张采购申请
      - Approve PO-2003
      - Sign off purchase order PO-2004
      - Give PO-2004 the go-ahead
      - Mark this purchase as approved
    patterns: ['(?i)^(?:请|please )?(?:批准|approve)\D{0,16}(?P<purchase>PO-\d+)']
    intent_tags: [approve_purchase]
    owner: erp-team@example.com
    version: 1.0.0
    allowed_business_systems: [erp]
    allowed_roles: [purchasing_manager]
    danger_level: high
    parameters:
      type: object
      required: [purchase]
      properties:
        purchase: {type: string, title: 采购单号 Purchase order, pattern: '^PO-\d+$', examples: [PO-2003]}
    answer: "已批准 Approved: {purchase}"
    http: {method: POST, path: "/api/purchases/{purchase}/approve"}
    requests:
      - {method: POST, path: /api/purchases/*/approve}
      - {method: POST, path: /purchases/*/approve}

  erp_stock_adjust:  # by hand, in the page
    description: Only in the ERP. Corrects the recorded quantity after a count. 盘点后修正账面数量。
    examples:
      - 把 SKU-1001 的库存调整为 40
      - 盘点少了两件，修正账面数量
      - SKU-1003 实盘 17 件，改一下
      - 做一笔盘亏调整
      - Correct the stock of SKU-1001 to 40
      - We counted 17 of SKU-1003, update the record
      - Write off two damaged units
      - Post a stock adjustment
    intent_tags: [adjust_stock]
    owner: erp-team@example.com
    version: 1.0.0
    allowed_business_systems: [erp]
    allowed_roles: [purchasing_manager]
    danger_level: high
    requests:
      - {method: POST, path: /api/inventory/adjust}
      - {method: POST, path: /inventory/adjust}

  oa_room_list:
    description: Only in the OA. Shows the meeting rooms, their seats and the hours taken today. 查看会议室及今日占用情况。
    examples:
      - 看看会议室
      - 今天还有哪些会议室空着
      - 会议室的占用情况怎么样
      - 哪间会议室有投影
      - 列出所有会议室
      - Show the meeting rooms
      - Which rooms are free today?
      - Is there a room with a projector?
      - Check meeting room availability
    patterns: ['(?:看看|看一下|查看|查一下|查查).{0,8}会议室[。？?！!\s]*$']
    intent_tags: [list_rooms]
    owner: office-team@example.com
    version: 1.0.0
    allowed_business_systems: [oa]
    side_effects: read_only
    danger_level: low
    browser:
      - {action: goto, value: /rooms}
      - {action: read_table, selector: "#rooms"}

  oa_room_book:
    description: Only in the OA. Reserves one room for an hour today. 预订一间会议室一小时。
    examples:
      - 预订 A102，14:00
      - 帮我订 11:00 的 B202
      - 把 B201 约到 16:00 开会
      - 我要订一间会议室
      - Book A102 at 14:00
      - Reserve room B202 for 11:00
      - Hold B201 for my meeting at 16:00
      - I need to book a room
    patterns: ['(?i)(?:预订|预约|\bbook|\breserve)\D{0,8}(?P<room>[A-Z]\d{3})\D{1,8}(?P<hour>\d\d:00)']
    intent_tags: [book_room]
    owner: office-team@example.com
    version: 1.0.0
    allowed_business_systems: [oa]
    side_effects: write_own
    danger_level: low
    parameters:
      type: object
      required: [room, hour]
      properties:
        room: {type: string, title: 会议室 Room, enum: [A101, A102, B201, B202]}
        hour: {type: string, title: 开始时间 Start, pattern: '^\d\d:00$', examples: ["14:00"]}
    answer: "已预订 Booked: {room}, {hour}"
    browser:
      - {action: goto, value: /rooms}
      - {action: choose, label: 房间 Room, value: "{room}"}
      - {action: choose, label: 开始时间 Start, value: "{hour}"}
      - {action: click, label: 预订 Book}
      - {action: wait, value: 已保存 Saved}
      - {action: read_table, selector: "#rooms"}
    requests:
      - {method: POST, path: /api/rooms/book}
      - {method: POST, path: /rooms/book}

  oa_leave_balance:
    description: Only in the OA. Says how many days of annual leave the person has left. 查询本人的年假余额。
    examples:
      - 我还剩几天年假
      - 查一下我的假期余额
      - 今年我的假还有多少
      - 我已经休了多少天
      - How many vacation days do I have left?
      - Check my leave balance
      - How much holiday have I used?
      - Show my remaining time off
    intent_tags: [leave_balance]
    owner: office-team@example.com
    version: 1.0.0
    allowed_business_systems: [oa]
    side_effects: read_only
    danger_level: low
    answer: "剩余年假 {days_left} 天。You have {days_left} days of annual leave left."
    http: {method: GET, path: /api/leave}

  oa_leave_request:
    description: Only in the OA. Applies for time off from a given date. 提交一份请假申请。
    examples:
      - 从 2027-03-01 开始请 3 天年假
      - 我要请假 2 天，2027-04-12 起
      - 帮我提交休假申请
      - 明天请一天假
      - Request 3 days of leave from 2027-03-01
      - I want to take 2 days off starting 2027-04-12
      - Submit a vacation request for me
      - Put me down for a day off tomorrow
    intent_tags: [request_leave]
    owner: office-team@example.com
    version: 1.0.0
    allowed_business_systems: [oa]
    side_effects: write_own
    parameters:
      type: object
      required: [start, days]
      properties:
        start: {type: string, format: date, title: 开始日期 First day}
        days: {type: number, title: 天数 Days, exclusiveMinimum: 0}
    answer: "已提交请假申请 Leave requested: {start}, {days} 天 days"
    http: {method: POST, path: /api/leave, json: {start: "{start}", days: "{days}"}}
    requests:
      - {method: POST, path: /api/leave}
      - {method: POST, path: /leave}

  oa_notice_list:
    description: Only in the OA. Reads the latest company announcements. 阅读最新的公司公告。
    examples:
      - 最近有什么公告
      - 看看公司的新通知
      - 公告栏上写了什么
      - 这周公司有什么消息
      - Show the latest notices
      - Any new announcements?
      - What is on the notice board?
      - Read me the company news
    intent_tags: [list_notices]
    owner: office-team@example.com
    version: 1.0.0
    allowed_business_systems: [oa]
    side_effects: read_only
    danger_level: low
    http: {method: GET, path: /api/notices}

  oa_notice_publish:  # by hand, in the page
    description: Only in the OA. Posts a message that all staff will see. 向全体员工发布一条公告。
    examples:
      - 发布一条公告
      - 通知全体员工周五停电
      - 给全公司发个通知
      - 把放假安排发到公告栏
      - Publish a notice
      - Announce to all staff that the office is closed on Friday
      - Post this on the notice board
      - Send a company-wide announcement
    intent_tags: [publish_notice]
    owner: office-team@example.com
    version: 1.0.0
    allowed_business_systems: [oa]
    allowed_roles: [purchasing_manager, sales_manager]
    danger_level: high
    requests:
      - {method: POST, path: /api/notices}
      - {method: POST, path: /notices}
