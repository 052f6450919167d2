# Four consumers of one topic. Each says what it wants, and the broker keeps most of the rest off the wire.
- route:
    id: loyalty
    from:
      uri: selective:jms:topic:orders
      parameters:
        tags: created
      steps:
        - to: log:loyalty

- route:
    id: logistics
    from:
      uri: selective:jms:topic:orders
      parameters:
        tags: paid || delivered
      steps:
        - to: log:logistics

- route:
    id: analytics
    from:
      uri: selective:jms:topic:orders
      parameters:
        tags: "*"
      steps:
        - to: log:analytics

# A broker cannot compare an amount that was sent as text. It lets those through, and the consumer decides.
- route:
    id: big-spenders
    from:
      uri: selective:jms:topic:orders
      parameters:
        tags: paid
        sql: region = 'TW' AND amount > 100
      steps:
        - to: log:big-spenders
