# The documents of kb_NAME are in manuals/NAME.
collections:
  kb_crm: {display_name: CRM 手册 CRM manual, description: "Customers, prices, approvals and after-sale service.", system: crm}
  kb_erp: {display_name: ERP 手册 ERP manual, description: "Stock, purchasing, approvals and returns to suppliers.", system: erp}
  kb_oa: {display_name: OA 手册 OA manual, description: "Meeting rooms, leave, approvals, expenses and notices.", system: oa}
