suites:
  erp:
    description: Manual questions and tasks in the ERP.
    test_copy: true
    cases:
      - key: who-approves-zh
        request: 金额比较大的申请需要谁审批
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.zh]
          path: []
        labelled_by: model
      - key: who-approves-en
        request: Who approves a large request?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.en]
          path: []
        labelled_by: model
      - key: approval-time-zh
        request: 审批一般要多久，超时了怎么办
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.zh]
          path: []
        labelled_by: model
      - key: approval-time-en
        request: How long does approval take?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.en]
          path: []
        labelled_by: model
      - key: attachments-zh
        request: 提交申请要附什么材料
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.zh]
          path: []
        labelled_by: model
      - key: attachments-en
        request: What do I need to attach to a request?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.en]
          path: []
        labelled_by: model
      - key: safety-stock-zh
        request: 安全库存是怎么规定的
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-stock.zh]
          path: []
        labelled_by: model
      - key: safety-stock-en
        request: What is the rule on safety stock?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-stock.en]
          path: []
        labelled_by: model
      - key: damaged-delivery-zh
        request: 到货时包装破了该怎么处理
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-stock.zh]
          path: []
        labelled_by: model
      - key: damaged-delivery-en
        request: What should I do if a delivery arrives damaged?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-stock.en]
          path: []
        labelled_by: model
      - key: returns-zh
        request: 退货的运费由谁承担
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-purchasing.zh]
          path: []
        labelled_by: model
      - key: returns-en
        request: Who pays the freight on a return?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-purchasing.en]
          path: []
        labelled_by: model
      - key: statements-zh
        request: 每个月几号对账，账期多长
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-purchasing.zh]
          path: []
        labelled_by: model
      - key: statements-en
        request: When are statements reconciled, and what is the payment term?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-purchasing.en]
          path: []
        labelled_by: model
      - key: low-stock-zh
        request: 在 ERP 里查一下库存低于 10 的 SKU
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_low_stock]
          answer: [SKU-1002, SKU-1004, SKU-1006, SKU-1008]
        labelled_by: model
      - key: low-stock-en
        request: Which products are down to under 5 in stock?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_low_stock]
          answer: [SKU-1004, SKU-1006]
        labelled_by: model
      - key: running-out-zh
        request: 仓库里什么东西快用完了
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
          path: [erp_low_stock]
          answer: [SKU-1006]
        labelled_by: model
      - key: running-out-en
        request: Are we about to run out of anything?
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
          path: [erp_low_stock]
          answer: [SKU-1006]
        labelled_by: model
      - key: item-quantity-zh
        request: 客户想要 SKU-1010，现在有几台
        url: http://127.0.0.1:8102/
        roles: [sales_rep]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock]
          path: [erp_item_lookup]
          answer: ['14']
        labelled_by: model
      - key: item-quantity-en
        request: Do we have SKU-1003 in stock?
        url: http://127.0.0.1:8102/
        roles: [sales_rep]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock]
          path: [erp_item_lookup]
          answer: ['18']
        labelled_by: model
      - key: item-bin-zh
        request: SKU-1008 在哪个货架
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_item_lookup]
          answer: [D-02]
        labelled_by: model
      - key: item-bin-en
        request: Where in the warehouse can I find SKU-1007?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_item_lookup]
          answer: [D-01]
        labelled_by: model
      - key: purchases-zh
        request: 现在还有几张采购单没批
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
          path: [erp_purchase_list]
          answer: [PO-2003]
        labelled_by: model
      - key: purchases-en
        request: Show me the purchase orders waiting for me
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
          path: [erp_purchase_list]
          answer: [PO-2003]
        labelled_by: model
      - key: purchases-arrived-zh
        request: 上次提的采购单进展如何
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_purchase_list]
          answer: [PO-2004]
        labelled_by: model
      - key: purchases-arrived-en
        request: Have any of our purchase orders arrived?
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_purchase_list]
          answer: [PO-2001]
        labelled_by: model
      - key: buy-zh
        request: SKU-1006 没货了，再进 15 台
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_purchase_create]
        labelled_by: model
      - key: buy-en
        request: We need another 40 of SKU-1008, please order them
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_purchase_create]
        labelled_by: model
      - key: approve-zh
        request: PO-2003 没问题，批了吧
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
          path: [erp_purchase_approve]
        labelled_by: model
      - key: approve-en
        request: PO-2004 looks fine, approve it
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
          path: [erp_purchase_approve]
        labelled_by: model
