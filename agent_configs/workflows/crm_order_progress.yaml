workflows:
  crm_order_progress:
    description: Only in the CRM. Says where an order's delivery has got to. 根据订单号查询物流到哪了。
    examples:
      - 订单 SO-1001 到哪了
      - 查一下 SO-1004 的物流
      - 客户催 SO-1001，什么时候能送到
      - SO-1003 发货了吗
      - Where is order SO-1001?
      - Has SO-1003 shipped yet?
      - When will SO-1004 arrive?
      - Track the delivery of SO-1002
    intent_tags: [track_order]
    owner: support-team@example.com
    version: 1.0.0
    allowed_business_systems: [crm]
    parameters:
      type: object
      required: [order]
      properties:
        order: {type: string, title: 订单号 Order, pattern: '^SO-\d+$', examples: [SO-1001]}
    answer: "{order}, {carrier} {tracking}: {progress}"
    steps:
      - {call: crm_order_query, arguments: {order: "{order}"}, save_as: found}
      - if: found.tracking != ''
        then:
          - {call: crm_logistics_track, arguments: {tracking: "{found.tracking}"}}
        else:
          - {fail: "订单 {order} 还没有发货。Order {order} has not shipped yet.", code: NOT_FOUND}
