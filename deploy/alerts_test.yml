# promtool test rules deploy/alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: nothing fires on a healthy install
    interval: 1m
    input_series:
      - {series: 'up{job="jackfield", instance="a"}', values: 1x90}
      - {series: 'jackfield_database_up{job="jackfield"}', values: 1x90}
      - {series: 'jackfield_call_log_writable{job="jackfield"}', values: 1x90}
      - {series: 'jackfield_data_free_bytes{job="jackfield"}', values: 50000000000-1000000x90}
      - {series: 'jackfield_database_wait_seconds_total{job="jackfield", pool="write"}', values: 0+60x90}
      - {series: 'jackfield_replica_request_failures_total{job="jackfield"}', values: 0x84 3x5}
      - {series: 'jackfield_server_up{job="jackfield", instance="a", connection="docs", id="1"}', values: 1x90}
      - {series: 'jackfield_server_up{job="jackfield", instance="b", connection="docs", id="1"}', values: 0x90}
      - {series: 'jackfield_calls_total{job="jackfield", connection="docs", outcome="ok"}', values: 0+100x90}
      - {series: 'jackfield_calls_total{job="jackfield", connection="docs", outcome="timeout"}', values: 0+5x90}
      - {series: 'jackfield_runs_recent{job="jackfield", status="failed"}', values: 9x90}
      - {series: 'jackfield_runs_recent{job="jackfield", status="completed"}', values: 90x90}
      - {series: 'jackfield_certificate_expiry_timestamp_seconds{job="jackfield"}', values: 2592000x90}
      - {series: 'process_open_fds{job="jackfield"}', values: 100x90}
      - {series: 'process_max_fds{job="jackfield"}', values: 1024x90}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 90m, exp_samples: []}

  - name: each fires on its fault
    interval: 1m
    input_series:
      - {series: 'up{job="jackfield", instance="a"}', values: 0x90}
      - {series: 'jackfield_database_up{job="jackfield"}', values: 0x90}
      - {series: 'jackfield_call_log_writable{job="jackfield"}', values: 0x90}
      - {series: 'jackfield_data_free_bytes{job="jackfield", instance="full"}', values: 500000000x90}
      - {series: 'jackfield_data_free_bytes{job="jackfield", instance="filling"}', values: 50000000000-100000000x90}
      - {series: 'jackfield_database_wait_seconds_total{job="jackfield", pool="write"}', values: 0+600x90}
      - {series: 'jackfield_replica_request_failures_total{job="jackfield"}', values: 0+1x90}
      - {series: 'jackfield_server_up{job="jackfield", instance="a", connection="docs", id="1"}', values: 0x90}
      - {series: 'jackfield_calls_total{job="jackfield", connection="docs", outcome="ok"}', values: 0+20x90}
      - {series: 'jackfield_calls_total{job="jackfield", connection="docs", outcome="timeout"}', values: 0+5x90}
      - {series: 'jackfield_runs_recent{job="jackfield", status="failed"}', values: 9x90}
      - {series: 'jackfield_runs_recent{job="jackfield", status="completed"}', values: 0x90}
      - {series: 'jackfield_certificate_expiry_timestamp_seconds{job="jackfield"}', values: 259200x90}
      - {series: 'process_open_fds{job="jackfield"}', values: 1000x90}
      - {series: 'process_max_fds{job="jackfield"}', values: 1024x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="JackfieldDown"}', value: 1}
          - {labels: '{alertname="JackfieldReplicaDown"}', value: 1}
          - {labels: '{alertname="JackfieldDatabaseDown"}', value: 1}
          - {labels: '{alertname="JackfieldCallLogUnwritable"}', value: 1}
          - {labels: '{alertname="JackfieldDiskNearlyFull"}', value: 2}
          - {labels: '{alertname="JackfieldDatabaseSlow"}', value: 1}
          - {labels: '{alertname="JackfieldReplicasCutOff"}', value: 1}
          - {labels: '{alertname="JackfieldServerDown"}', value: 1}
          - {labels: '{alertname="JackfieldCallsFailing"}', value: 1}
          - {labels: '{alertname="JackfieldRunsFailing"}', value: 1}
          - {labels: '{alertname="JackfieldCertificateExpiring"}', value: 1}
          - {labels: '{alertname="JackfieldFilesRunningOut"}', value: 1}
