# Two consumers compete for one queue. An order that neither wants goes to the queue orders.unclaimed.
- route:
    id: taiwan
    from:
      uri: selective:jms:queue:orders
      parameters:
        ruleSet: classpath:rules/regions.yaml
        rule: tw
      steps:
        - to: log:taiwan?level=DEBUG

- route:
    id: japan
    from:
      uri: selective:jms:queue:orders
      parameters:
        ruleSet: classpath:rules/regions.yaml
        rule: jp
      steps:
        - to: log:japan?level=DEBUG
