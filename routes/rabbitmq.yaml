# Logistics has a queue of its own, and the broker fills it with just the orders that logistics selects.
- route:
    id: logistics
    from:
      uri: selective:spring-rabbitmq:orders
      parameters:
        exchangeType: fanout
        ownQueue: orders.logistics
        tags: paid || delivered
        sql: region IN ('TW', 'JP')
      steps:
        - to: log:logistics

# Two consumers compete for one queue. Each moves the other's orders to its inbox, and parks what neither wants.
- route:
    id: taiwan
    from:
      uri: selective:spring-rabbitmq:orders
      parameters:
        exchangeType: fanout
        queues: orders.regions
        arg.queue.durable: true
        ruleSet: classpath:rules/regions.yaml
        rule: tw
      steps:
        - to: log:taiwan?level=DEBUG

- route:
    id: japan
    from:
      uri: selective:spring-rabbitmq:orders
      parameters:
        exchangeType: fanout
        queues: orders.regions
        arg.queue.durable: true
        ruleSet: classpath:rules/regions.yaml
        rule: jp
      steps:
        - to: log:japan?level=DEBUG
