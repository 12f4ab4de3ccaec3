# Made-up records. The ERP starts from these each time.
inventory:
  - {sku: SKU-1001, name: 千兆交换机 Gigabit switch, stock: 42, bin: A-01, supplier: 橡树电子 Oak Electronics}
  - {sku: SKU-1002, name: 扫码枪 Barcode scanner, stock: 7, bin: A-02, supplier: 橡树电子 Oak Electronics}
  - {sku: SKU-1003, name: 显示器 27-inch monitor, stock: 18, bin: B-01, supplier: 柳叶光电 Willow Optics}
  - {sku: SKU-1004, name: 无线路由器 Wireless router, stock: 3, bin: A-03, supplier: 橡树电子 Oak Electronics}
  - {sku: SKU-1005, name: 标签打印机 Label printer, stock: 10, bin: C-01, supplier: 榆木办公 Elm Office}
  - {sku: SKU-1006, name: 会议摄像头 Conference camera, stock: 0, bin: B-02, supplier: 柳叶光电 Willow Optics}
  - {sku: SKU-1007, name: 六类网线 Cat 6 cable, stock: 260, bin: D-01, supplier: 橡树电子 Oak Electronics}
  - {sku: SKU-1008, name: 不间断电源 UPS, stock: 9, bin: D-02, supplier: 橡树电子 Oak Electronics}
  - {sku: SKU-1009, name: 热敏标签纸 Thermal labels, stock: 120, bin: C-02, supplier: 榆木办公 Elm Office}
  - {sku: SKU-1010, name: 机柜 Server rack, stock: 14, bin: E-01, supplier: 榆木办公 Elm Office}
purchases:
  - {purchase: PO-2001, sku: SKU-1007, quantity: 200, supplier: 橡树电子 Oak Electronics, status: received, by: warehouse_clerk}
  - {purchase: PO-2002, sku: SKU-1006, quantity: 20, supplier: 柳叶光电 Willow Optics, status: approved, by: warehouse_clerk}
  - {purchase: PO-2003, sku: SKU-1004, quantity: 30, supplier: 橡树电子 Oak Electronics, status: pending, by: warehouse_clerk}
  - {purchase: PO-2004, sku: SKU-1002, quantity: 25, supplier: 橡树电子 Oak Electronics, status: pending, by: warehouse_clerk}
