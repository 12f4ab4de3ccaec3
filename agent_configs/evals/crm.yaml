suites:
  crm:
    description: Manual questions and tasks in the CRM.
    test_copy: true
    cases:
      - key: who-approves-zh
        request: 改价申请要找谁批？
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.zh]
          path: []
        labelled_by: model
      - key: who-approves-en
        request: Who has to approve a bigger discount?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.en]
          path: []
        labelled_by: model
      - key: rejected-zh
        request: 申请被驳回了还能再提交吗
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.zh]
          path: []
        labelled_by: model
      - key: rejected-en
        request: My request was rejected. What now?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.en]
          path: []
        labelled_by: model
      - key: approver-away-zh
        request: 审批人休假了怎么办
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.zh]
          path: []
        labelled_by: model
      - key: approver-away-en
        request: What happens when the approver is on holiday?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.en]
          path: []
        labelled_by: model
      - key: shared-pool-zh
        request: 客户多久不跟进会掉进公海
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-customers.zh]
          path: []
        labelled_by: model
      - key: shared-pool-en
        request: After how long without contact do I lose a customer?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-customers.en]
          path: []
        labelled_by: model
      - key: tiers-zh
        request: A 级客户的标准是什么
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-customers.zh]
          path: []
        labelled_by: model
      - key: tiers-en
        request: What makes a customer tier A?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-customers.en]
          path: []
        labelled_by: model
      - key: quote-validity-zh
        request: 报价单的有效期是多久
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-orders.zh]
          path: []
        labelled_by: model
      - key: quote-validity-en
        request: How long is a quote valid?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-orders.en]
          path: []
        labelled_by: model
      - key: return-window-zh
        request: 签收后几天内可以退货
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-orders.zh]
          path: []
        labelled_by: model
      - key: return-window-en
        request: What is the return policy for faulty goods?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-orders.en]
          path: []
        labelled_by: model
      - key: contact-phone-zh
        request: 孙七的手机号是多少
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
            crm_order_progress, crm_order_query]
          path: [crm_contact_search]
          answer: [025-5550-0107]
        labelled_by: model
      - key: contact-phone-en
        request: I need a phone number for John Roe
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
            crm_order_progress, crm_order_query]
          path: [crm_contact_search]
          answer: [028-5550-0106]
        labelled_by: model
      - key: contact-company-zh
        request: 红枫制造那边我们跟谁对接
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_contact_search]
          answer: [赵六]
        labelled_by: model
      - key: contact-company-en
        request: Who do we talk to at Ginkgo?
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_contact_search]
          answer: [sunqi@ginkgo.example]
        labelled_by: model
      - key: pipeline-zh
        request: 手头在谈的商机都到什么阶段了
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
          path: [crm_opportunity_list]
          answer: [OP-501]
        labelled_by: model
      - key: pipeline-en
        request: How is the pipeline looking this quarter?
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
          path: [crm_opportunity_list]
          answer: [OP-501]
        labelled_by: model
      - key: follow-up-zh
        request: 给银杏医疗加一条跟进：对方要求再降两个点
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
            crm_order_progress, crm_order_query]
          path: [crm_followup_add]
        labelled_by: model
      - key: follow-up-en
        request: 'Note down a follow-up for Pine Tech: they want a trial unit'
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
            crm_order_progress, crm_order_query]
          path: [crm_followup_add]
        labelled_by: model
      - key: reprice-zh
        request: 跟客户谈好了，SO-1005 按 2000 元算
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
          path: [crm_price_adjust]
        labelled_by: model
      - key: reprice-en
        request: Bring SO-1002 down to 820 yuan
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
          path: [crm_price_adjust]
        labelled_by: model
      - key: order-zh
        request: SO-1004 这单多少钱
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_order_query]
          answer: ['540']
        labelled_by: model
      - key: order-en
        request: What did the customer buy in SO-1005?
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_order_query]
          answer: [Label printer]
        labelled_by: model
      - key: waybill-zh
        request: 帮客户看下 CF-880104 派送了没
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_logistics_track]
          answer: [派送中]
        labelled_by: model
      - key: waybill-en
        request: Any update on parcel CF-880101?
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_logistics_track]
          answer: [Tianjin]
        labelled_by: model
      - key: delivery-zh
        request: 客户问 SO-1004 的货走到哪儿了
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_order_query, crm_logistics_track]
          answer: [CF-880104]
        labelled_by: model
      - key: delivery-en
        request: The customer is asking when SO-1001 will be delivered
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_order_query, crm_logistics_track]
          answer: [CF-880101]
        labelled_by: model
      - key: refund-zh
        request: C-104 说打印机是坏的，SO-1005 给他退款
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_order_query, crm_refund_create]
        labelled_by: model
      - key: refund-en
        request: Please give C-102 a refund on SO-1002
        url: http://127.0.0.1:8101/
        roles: [support_agent]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_logistics_track, crm_order_cancel, crm_order_progress,
            crm_order_query, crm_refund_create]
          path: [crm_order_query, crm_refund_create]
        labelled_by: model
