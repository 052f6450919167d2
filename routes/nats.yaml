# Core NATS: the server sends this route two subjects, orders.TW.paid and orders.JP.paid, and nothing else.
- route:
    id: dashboard
    from:
      uri: selective:nats:orders.{region}.{tag}
      parameters:
        tags: paid
        sql: region IN ('TW', 'JP')
      steps:
        - to: log:dashboard

# JetStream: the server filters by orders.TW.*, the consumer checks the amount, and orders wait while the route is down.
- route:
    id: review
    from:
      uri: selective:nats:orders.{region}.{tag}
      parameters:
        jetstreamEnabled: true
        jetstreamName: ORDERS
        durableName: review
        sql: region = 'TW' AND amount > 1000
      steps:
        - to: log:review
