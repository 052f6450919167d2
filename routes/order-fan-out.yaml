# One subscription at the broker serves 300 subscribers. Each order crosses the wire once, and the router
# hands a copy to those who want it.
- route:
    id: fan-out
    from:
      uri: jms:topic:orders
      steps:
        - to:
            uri: selective:router:subscribers
            parameters:
              ruleSet: classpath:rules/subscribers.yaml
              match: all
              otherwise: log:unwanted
