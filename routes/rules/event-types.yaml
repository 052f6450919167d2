# The first rule that matches wins.
rules:
  - name: orders
    sql: type = 'order'
    to: jms:queue:events.orders
  - name: payments
    sql: type STARTSWITH 'payment.'
    to: jms:queue:events.payments
  # One producer names the type only in its JSON, which no JMS broker can look into.
  - name: shipments
    sql: type = 'shipment' OR (type IS NULL AND body.type = 'shipment')
    to: jms:queue:events.shipments
