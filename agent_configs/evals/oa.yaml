suites:
  oa:
    description: Manual questions and tasks in the OA system.
    test_copy: true
    cases:
      - key: who-approves-zh
        request: 连休一周以上需要谁批准
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-approvals.zh]
          path: []
        labelled_by: model
      - key: who-approves-en
        request: Who signs off more than a week of leave?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-approvals.en]
          path: []
        labelled_by: model
      - key: withdraw-zh
        request: 提交的申请可以撤回吗
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-approvals.zh]
          path: []
        labelled_by: model
      - key: withdraw-en
        request: Can I withdraw a request after submitting it?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-approvals.en]
          path: []
        labelled_by: model
      - key: carry-over-zh
        request: 年假休不完能留到明年吗
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-people.zh]
          path: []
        labelled_by: model
      - key: carry-over-en
        request: Do unused vacation days carry over?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-people.en]
          path: []
        labelled_by: model
      - key: hotel-limit-zh
        request: 出差住酒店一晚最多报多少
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-people.zh]
          path: []
        labelled_by: model
      - key: hotel-limit-en
        request: How much can I spend on a hotel when travelling?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-people.en]
          path: []
        labelled_by: model
      - key: expenses-zh
        request: 报销的钱什么时候发
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-people.zh]
          path: []
        labelled_by: model
      - key: expenses-en
        request: What is the deadline for claiming expenses?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-people.en]
          path: []
        labelled_by: model
      - key: visitors-zh
        request: 有访客要来需要办什么手续
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-office.zh]
          path: []
        labelled_by: model
      - key: visitors-en
        request: What is the procedure for bringing in a visitor?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-office.en]
          path: []
        labelled_by: model
      - key: faults-zh
        request: 电脑坏了找谁修
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-office.zh]
          path: []
        labelled_by: model
      - key: faults-en
        request: Who do I call when my computer breaks?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          collections: [kb_oa]
          documents: [oa-office.en]
          path: []
        labelled_by: model
      - key: rooms-zh
        request: 下午还有空的会议室吗
        url: http://127.0.0.1:8103/
        roles: [sales_rep]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_room_list]
          answer: [A102]
        labelled_by: model
      - key: rooms-en
        request: Are any meeting rooms open this afternoon?
        url: http://127.0.0.1:8103/
        roles: [sales_rep]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_room_list]
          answer: [A102]
        labelled_by: model
      - key: large-room-zh
        request: 哪个会议室坐得下二十个人
        url: http://127.0.0.1:8103/
        roles: [sales_manager]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_notice_publish, oa_room_book,
            oa_room_list]
          path: [oa_room_list]
          answer: [B201]
        labelled_by: model
      - key: large-room-en
        request: Which room is big enough for twenty people?
        url: http://127.0.0.1:8103/
        roles: [sales_manager]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_notice_publish, oa_room_book,
            oa_room_list]
          path: [oa_room_list]
          answer: [B201]
        labelled_by: model
      - key: book-zh
        request: 13:00 给我留一下 A102
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_room_book]
        labelled_by: model
      - key: book-en
        request: Can you get me B202 at 15:00?
        url: http://127.0.0.1:8103/
        roles: [support_agent]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_room_book]
        labelled_by: model
      - key: leave-left-zh
        request: 我的年假还有多少没休
        url: http://127.0.0.1:8103/
        roles: [sales_rep]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_leave_balance]
          answer: ['12']
        labelled_by: model
      - key: leave-left-en
        request: How much annual leave have I still got?
        url: http://127.0.0.1:8103/
        roles: [sales_rep]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_leave_balance]
          answer: ['12']
        labelled_by: model
      - key: take-leave-zh
        request: 2027-05-06 开始我想休 2 天
        url: http://127.0.0.1:8103/
        roles: [warehouse_clerk]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_leave_request]
        labelled_by: model
      - key: take-leave-en
        request: I'd like 4 days off from 2027-06-07
        url: http://127.0.0.1:8103/
        roles: [warehouse_clerk]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_leave_request]
        labelled_by: model
      - key: notices-zh
        request: 公司这两天发了什么通知
        url: http://127.0.0.1:8103/
        roles: [warehouse_clerk]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_notice_list]
          answer: [消防演习]
        labelled_by: model
      - key: notices-en
        request: Did I miss any company announcements?
        url: http://127.0.0.1:8103/
        roles: [warehouse_clerk]
        expect:
          system: oa
          allowed: [browser_core, oa_leave_balance, oa_leave_request, oa_notice_list, oa_room_book, oa_room_list]
          path: [oa_notice_list]
          answer: [Fire drill]
        labelled_by: model
