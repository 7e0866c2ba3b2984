# For promtool: ten healthy minutes, and then every fault at once.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'rowsync_task_state{connector="c", state="failed"}', values: '_x11 1x40'}
      - {series: 'rowsync_connector_state{connector="c", state="running"}', values: '1x10 stale'}
      - {series: 'rowsync_source_failing{connector="c", document="d"}', values: '0x10 1x40'}
      - {series: 'rowsync_source_lag_seconds{connector="c", document="d"}', values: '59x10 61x40'}
      - {series: 'rowsync_source_last_poll_age_seconds{connector="c", document="d"}', values: '400x50'}
      - {series: 'rowsync_source_first_load_done{connector="c", document="d"}', values: '0x10 1x40'}
      - {series: 'rowsync_source_last_sweep_age_seconds{connector="c", document="d"}', values: '-0.001x10 30000x40'}
      - {series: 'rowsync_sink_oldest_write_age_seconds{connector="c"}', values: '1x10 61x40'}
      - {series: 'rowsync_sink_lag_records{connector="c", topic="t"}', values: '90000-5000x10 40000+1000x40'}
      - {series: 'rowsync_sink_documents_refused{connector="c"}', values: '0x10 2x40'}
      - {series: 'rowsync_sink_ids_shared{connector="c"}', values: '0x10 1x40'}
      - {series: 'rowsync_sink_records_dropped_total{connector="c"}', values: '5x10 6+1x40'}
      - {series: 'rowsync_reader_behind_seconds{connector="c"}', values: '1x10 400x40'}
      - {series: 'rowsync_run_healthy', values: '1x10 0x40'}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 10m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 45m
        exp_samples:
          - {labels: '{alertname="RowsyncTaskFailed"}', value: 1}
          - {labels: '{alertname="RowsyncAbsent"}', value: 1}
          - {labels: '{alertname="RowsyncSourceRetrying"}', value: 1}
          - {labels: '{alertname="RowsyncSourceBehind"}', value: 1}
          - {labels: '{alertname="RowsyncNotPolling"}', value: 1}
          - {labels: '{alertname="RowsyncSweepOverdue"}', value: 1}
          - {labels: '{alertname="RowsyncSinkStalled"}', value: 1}
          - {labels: '{alertname="RowsyncSinkBehind"}', value: 1}
          - {labels: '{alertname="RowsyncDocumentsRefused"}', value: 1}
          - {labels: '{alertname="RowsyncIdsShared"}', value: 1}
          - {labels: '{alertname="RowsyncRecordsDropped"}', value: 1}
          - {labels: '{alertname="RowsyncReaderBehind"}', value: 1}
          - {labels: '{alertname="RowsyncRunUnhealthy"}', value: 1}
