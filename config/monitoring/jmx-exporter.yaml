# For Prometheus' JMX exporter on each Connect worker. `rowsync run --metrics` uses this file too.
lowercaseOutputName: true
includeObjectNames:
  - "io.rowsync:*"
  - "kafka.connect:type=connector-metrics,*"
  - "kafka.connect:type=connector-task-metrics,*"
  - "kafka.consumer:type=consumer-fetch-manager-metrics,*"

rules:
  # lag-ms of a source becomes rowsync_source_lag_seconds.
  - pattern: '^io.rowsync<type=(\w+), connector="?(.+?)"?(?:, document="?(.+?)"?)?(?:, task=(\d+))?><>([a-z-]+)-ms:'
    name: rowsync_$1_$5_seconds
    labels: &rowsync {connector: "$2", document: "$3", task: "$4"}
    valueFactor: 0.001
    type: GAUGE
  - pattern: '^io.rowsync<type=(\w+), connector="?(.+?)"?(?:, document="?(.+?)"?)?(?:, task=(\d+))?><>([a-z-]+(?=-total)|full-walks|documents-(?:sent|deleted|suppressed|mended))(?:-total)?:'
    name: rowsync_$1_$5_total
    labels: *rowsync
    type: COUNTER
  - pattern: '^io.rowsync<type=(\w+), connector="?(.+?)"?(?:, document="?(.+?)"?)?(?:, task=(\d+))?><>([a-z-]+):'
    name: rowsync_$1_$5
    labels: *rowsync
    type: GAUGE

  # Connect's and Kafka's own, of every connector on the worker
  - pattern: '^kafka.connect<type=connector-metrics, connector="?(.+?)"?><>status: (\w+)'
    name: rowsync_connector_state
    help: 1 for the state that the connector is in
    labels: {connector: "$1", state: "$2"}
    value: 1
    type: GAUGE
  - pattern: '^kafka.connect<type=connector-task-metrics, connector="?(.+?)"?, task=(\d+)><>status: (\w+)'
    name: rowsync_task_state
    help: 1 for the state that the task is in
    labels: {connector: "$1", task: "$2", state: "$3"}
    value: 1
    type: GAUGE
  - pattern: '^kafka.consumer<type=consumer-fetch-manager-metrics, client-id="?connector-consumer-(.+)-(\d+)"?, topic=([^,]+), partition=(\d+)><>records-lag:'
    name: rowsync_sink_lag_records
    help: Records of a partition that the task has yet to fetch
    labels: {connector: "$1", task: "$2", topic: "$3", partition: "$4"}
    type: GAUGE
