# Everyone who consumes from the orders queue. Nobody wants US, so those orders are parked.
headers:
  region: {values: [TW, JP, US], required: true}
rules:
  - name: tw
    sql: region = 'TW'
  - name: jp
    sql: region = 'JP'
