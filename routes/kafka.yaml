# Logistics reads the whole topic in a group of its own, and decodes only the orders that it selects.
- route:
    id: logistics
    from:
      uri: selective:kafka:orders
      parameters:
        groupId: logistics
        tags: paid
        sql: region = 'TW'
      steps:
        - to: log:logistics

# Where many groups would each fetch the whole topic for a little of it, one group splits it for them.
- route:
    id: split
    from:
      uri: selective:kafka:orders
      parameters:
        groupId: split
        onFailure: hold    # a record that cannot be sent on waits, and keeps its place in the order
      steps:
        - to:
            uri: selective:router:regions
            parameters:
              ruleSet: classpath:rules/region-topics.yaml
              otherwise: kafka:orders-rest

- route:
    id: japan
    from:
      uri: kafka:orders-jp
      parameters:
        groupId: japan
      steps:
        - to: log:japan
