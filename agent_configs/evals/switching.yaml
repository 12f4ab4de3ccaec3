suites:
  switching:
    description: A request in one system, then a follow-up in another.
    test_copy: true
    cases:
      - key: stock-then-rooms-zh
        request: 在 ERP 里查一下库存低于 10 的 SKU
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_low_stock]
        then:
          request: 顺便看看 OA 的会议室
          expect:
            system: oa
            allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
            path: [oa_room_list]
        labelled_by: model
      - key: stock-then-rooms-en
        request: List the SKUs with stock under 8
        url: http://127.0.0.1:8102/
        roles: [warehouse_clerk]
        expect:
          system: erp
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_create, erp_purchase_list]
          path: [erp_low_stock]
        then:
          request: Now show me the meeting rooms in OA
          expect:
            system: oa
            allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
            path: [oa_room_list]
        labelled_by: model
      - key: order-then-item-zh
        request: SO-1003 付款了吗
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
            crm_order_progress, crm_order_query]
          path: [crm_order_query]
        then:
          request: 再去 ERP 看看 SKU-1003 还有多少
          expect:
            system: erp
            allowed: [browser_core, erp_item_lookup, erp_low_stock]
            path: [erp_item_lookup]
        labelled_by: model
      - key: order-then-item-en
        request: Has SO-1003 been paid?
        url: http://127.0.0.1:8101/
        roles: [sales_rep]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
            crm_order_progress, crm_order_query]
          path: [crm_order_query]
        then:
          request: And in the ERP, how many SKU-1003 are left?
          expect:
            system: erp
            allowed: [browser_core, erp_item_lookup, erp_low_stock]
            path: [erp_item_lookup]
        labelled_by: model
      - key: leave-then-contact-zh
        request: 我今年还能休几天
        url: http://127.0.0.1:8103/
        roles: [sales_rep]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_leave_balance]
        then:
          request: 然后在 CRM 里找一下王五的电话
          expect:
            system: crm
            allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
              crm_order_progress, crm_order_query]
            path: [crm_contact_search]
        labelled_by: model
      - key: leave-then-contact-en
        request: How many days off can I still take?
        url: http://127.0.0.1:8103/
        roles: [sales_rep]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_leave_balance]
        then:
          request: Next, find Jane Doe's email in the CRM
          expect:
            system: crm
            allowed: [browser_core, crm_contact_search, crm_followup_add, crm_logistics_track, crm_opportunity_list,
              crm_order_progress, crm_order_query]
            path: [crm_contact_search]
        labelled_by: model
      - key: pipeline-then-notices-zh
        request: 把商机列表给我看一下
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
          path: [crm_opportunity_list]
        then:
          request: 有没有新公告
          url: http://127.0.0.1:8103/
          expect:
            system: oa
            allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_notice_publish, oa_room_book,
              oa_room_list]
            path: [oa_notice_list]
        labelled_by: model
      - key: pipeline-then-notices-en
        request: Give me an overview of our deals
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
          path: [crm_opportunity_list]
        then:
          request: Anything new on the notice board?
          url: http://127.0.0.1:8103/
          expect:
            system: oa
            allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_notice_publish, oa_room_book,
              oa_room_list]
            path: [oa_notice_list]
        labelled_by: model
      - key: crm-then-erp-approvals-zh
        request: 这里的申请几天内必须批完
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.zh]
          path: []
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
        then:
          request: 那这个系统里的审批时限呢
          url: http://127.0.0.1:8102/
          expect:
            system: erp
            collections: [kb_erp]
            documents: [erp-approvals.zh]
            path: []
            allowed: [browser_core, erp_item_lookup, erp_low_stock]
        labelled_by: model
      - key: crm-then-erp-approvals-en
        request: How quickly must a request be decided here?
        url: http://127.0.0.1:8101/
        roles: [sales_manager]
        expect:
          system: crm
          collections: [kb_crm]
          documents: [crm-approvals.en]
          path: []
          allowed: [browser_core, crm_contact_search, crm_export_contacts, crm_followup_add, crm_logistics_track,
            crm_opportunity_list, crm_order_progress, crm_order_query, crm_price_adjust]
        then:
          request: And what is the approval deadline in this system?
          url: http://127.0.0.1:8102/
          expect:
            system: erp
            collections: [kb_erp]
            documents: [erp-approvals.en]
            path: []
            allowed: [browser_core, erp_item_lookup, erp_low_stock]
        labelled_by: model
      - key: erp-then-oa-approvals-zh
        request: 审批记录要保存多少年
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.zh]
          path: []
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
        then:
          request: OA 的审批记录要保存多少年
          expect:
            system: oa
            collections: [kb_oa]
            documents: [oa-approvals.zh]
            path: []
            allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_notice_publish, oa_room_book,
              oa_room_list]
        labelled_by: model
      - key: erp-then-oa-approvals-en
        request: How long are approval records kept?
        url: http://127.0.0.1:8102/
        roles: [purchasing_manager]
        expect:
          system: erp
          collections: [kb_erp]
          documents: [erp-approvals.en]
          path: []
          allowed: [browser_core, erp_item_lookup, erp_low_stock, erp_purchase_approve, erp_purchase_create, erp_purchase_list,
            erp_stock_adjust]
        then:
          request: How long does the OA keep approval records?
          expect:
            system: oa
            collections: [kb_oa]
            documents: [oa-approvals.en]
            path: []
            allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_notice_publish, oa_room_book,
              oa_room_list]
        labelled_by: model
