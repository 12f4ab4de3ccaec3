# Made-up records. The CRM starts from these each time.
contacts:
  - {name: 张三, company: 青松科技 Pine Tech, customer: C-101, phone: 010-5550-0101, email: zhangsan@pine.example}
  - {name: 李四, company: 青松科技 Pine Tech, customer: C-101, phone: 010-5550-0102, email: lisi@pine.example}
  - {name: 王五, company: 白桦贸易 Birch Trading, customer: C-102, phone: 021-5550-0103, email: wangwu@birch.example}
  - {name: Jane Doe, company: 白桦贸易 Birch Trading, customer: C-102, phone: 021-5550-0104, email: jane@birch.example}
  - {name: 赵六, company: 红枫制造 Maple Works, customer: C-103, phone: 020-5550-0105, email: zhaoliu@maple.example}
  - {name: John Roe, company: 雪松物流 Cedar Freight, customer: C-104, phone: 028-5550-0106, email: john@cedar.example}
  - {name: 孙七, company: 银杏医疗 Ginkgo Health, customer: C-105, phone: 025-5550-0107, email: sunqi@ginkgo.example}
opportunities:
  - {opportunity: OP-501, company: 青松科技 Pine Tech, subject: 机房扩容 Server room upgrade, stage: 谈判 Negotiation, value: 186000}
  - {opportunity: OP-502, company: 白桦贸易 Birch Trading, subject: 门店扫码 Store scanners, stage: 报价 Proposal, value: 42000}
  - {opportunity: OP-503, company: 红枫制造 Maple Works, subject: 车间网络 Factory network, stage: 线索 Lead, value: 95000}
  - {opportunity: OP-504, company: 雪松物流 Cedar Freight, subject: 标签打印 Label printing, stage: 赢单 Won, value: 28000}
  - {opportunity: OP-505, company: 银杏医疗 Ginkgo Health, subject: 会议设备 Meeting kit, stage: 报价 Proposal, value: 61000}
followups:
  - {customer: 青松科技 Pine Tech, note: 已发送第二版方案 Sent the second proposal, by: sales_rep}
  - {customer: 白桦贸易 Birch Trading, note: 约定下周演示 Demo agreed for next week, by: sales_manager}
orders:
  - {order: SO-1001, customer: C-101, item: 千兆交换机 Gigabit switch, price: 1200, status: shipped, address: 北京市示例路 1 号}
  - {order: SO-1002, customer: C-102, item: 扫码枪 Barcode scanner, price: 860, status: delivered, address: 上海市示例路 22 号}
  - {order: SO-1003, customer: C-101, item: 显示器 27-inch monitor, price: 3400, status: paid, address: 北京市示例路 1 号}
  - {order: SO-1004, customer: C-103, item: 无线路由器 Wireless router, price: 540, status: shipped, address: 广州市示例路 8 号}
  - {order: SO-1005, customer: C-104, item: 标签打印机 Label printer, price: 2150, status: delivered, address: 成都市示例路 40 号}
  - {order: SO-1006, customer: C-105, item: 会议摄像头 Conference camera, price: 1780, status: refunding, address: 南京市示例路 5 号}
shipments:
  - {order: SO-1001, carrier: 雪松物流 Cedar Freight, tracking: CF-880101, progress: 运输中，已到天津 In transit at Tianjin}
  - {order: SO-1002, carrier: 雪松物流 Cedar Freight, tracking: CF-880102, progress: 已签收 Delivered}
  - {order: SO-1004, carrier: 雪松物流 Cedar Freight, tracking: CF-880104, progress: 派送中 Out for delivery}
  - {order: SO-1005, carrier: 雪松物流 Cedar Freight, tracking: CF-880105, progress: 已签收 Delivered}
refunds:
  - {refund: RF-3001, order: SO-1006, amount: 1780, reason: 型号不符 Wrong model, by: support_agent}
