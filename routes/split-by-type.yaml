# Splits one mixed queue into a queue for each type. It is the remedy where a broker cannot filter: each
# message is read once, and nobody downstream receives what it would only throw away.
- route:
    id: split
    from:
      uri: jms:queue:events
      parameters:
        transacted: true    # a message leaves the mixed queue only together with its arrival in the next
      steps:
        - to:
            uri: selective:router:types
            parameters:
              ruleSet: classpath:rules/event-types.yaml
              otherwise: jms:queue:events.unknown

- route:
    id: orders
    from:
      uri: jms:queue:events.orders
      steps:
        - to: log:orders

- route:
    id: payments
    from:
      uri: jms:queue:events.payments
      steps:
        - to: log:payments

- route:
    id: shipments
    from:
      uri: jms:queue:events.shipments
      steps:
        - to: log:shipments

- route:
    id: unknown
    from:
      uri: jms:queue:events.unknown
      steps:
        - to: log:unknown
