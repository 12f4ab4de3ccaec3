# Made-up records. The OA system starts from these each time.
rooms:
  - {room: A101, name: 长江 Yangtze, seats: 12, equipment: 投影、视频会议 Projector and video}
  - {room: A102, name: 黄河 Yellow River, seats: 6, equipment: 白板 Whiteboard}
  - {room: B201, name: 泰山 Mount Tai, seats: 30, equipment: 投影、音响 Projector and speakers}
  - {room: B202, name: 西湖 West Lake, seats: 4, equipment: 电视 Screen}
bookings:
  - {room: A101, hour: "10:00", by: sales_manager}
  - {room: A101, hour: "15:00", by: purchasing_manager}
  - {room: B201, hour: "09:00", by: support_agent}
leave:
  - {start: "2026-10-08", days: 3, status: approved, by: sales_rep}
  - {start: "2026-11-16", days: 1, status: approved, by: warehouse_clerk}
notices:
  - {title: 消防演习 Fire drill, text: 周四 15:00 在楼前广场集合。Meet in the front square on Thursday at 15:00., by: admin}
  - {title: 月末盘点 Month-end count, text: 最后一个工作日仓库暂停发货。Nothing ships on the last working day., by: purchasing_manager}
