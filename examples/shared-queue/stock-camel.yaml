# The same two consumers as routes/shared-queue.yaml, written with Camel's filter on a queue of their own.
# Each acknowledges whatever it is dealt, so an order that reaches the wrong one is gone.
- route:
    id: stock-taiwan-received
    from:
      uri: jms:queue:stock-orders
      steps:
        - filter:
            simple: ${header.region} == 'TW'
            steps:
              - to: direct:taiwan

- route:
    id: stock-taiwan-processed
    from:
      uri: direct:taiwan
      steps:
        - to: log:stock-taiwan?level=DEBUG

- route:
    id: stock-japan-received
    from:
      uri: jms:queue:stock-orders
      steps:
        - filter:
            simple: ${header.region} == 'JP'
            steps:
              - to: direct:japan

- route:
    id: stock-japan-processed
    from:
      uri: direct:japan
      steps:
        - to: log:stock-japan?level=DEBUG

- route:
    id: copy-to-both-queues
    from:
      uri: direct:both
      steps:
        - to: jms:queue:stock-orders
        - to: jms:queue:orders
