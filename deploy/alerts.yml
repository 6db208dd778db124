# Prometheus alert rules. They expect each replica to be scraped by itself, in a job named jackfield.
groups:
  - name: jackfield
    rules:
      - alert: JackfieldDown
        expr: absent(up{job="jackfield"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Jackfield can be scraped.
          description: Run jackfield doctor on its machine. A scrape also fails when its key cannot be checked or has been revoked.
      - alert: JackfieldReplicaDown
        expr: up{job="jackfield"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          description: Read its log, and run jackfield doctor on its machine.
      - alert: JackfieldDatabaseDown
        expr: jackfield_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from its database."
          description: jackfield doctor says why.
      - alert: JackfieldCallLogUnwritable
        expr: jackfield_call_log_writable == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write its call log, and refuses calls."
          description: Check the database and its disk.
      - alert: JackfieldDiskNearlyFull
        expr: jackfield_data_free_bytes < 2^30 or predict_linear(jackfield_data_free_bytes[6h], 86400) < 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The disk of {{ $labels.instance }} has under 1 GiB free, or will be full within a day."
          description: Free some space, or set --call-retention-days and --run-retention-days.
      - alert: JackfieldDatabaseSlow
        expr: rate(jackfield_database_wait_seconds_total[5m]) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "More than five queries queue for the {{ $labels.pool }} pool of {{ $labels.instance }}."
          description: Check the load on the database, and the latency of its disk and network.
      - alert: JackfieldReplicasCutOff
        expr: rate(jackfield_replica_request_failures_total[2m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps failing to reach another replica."
          description: jackfield doctor names the pair. Check --peer-listen and the firewall.
      - alert: JackfieldServerDown
        expr: max by (job, connection, id) (jackfield_server_up) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The server {{ $labels.connection }} is down, or waits for a sign-in."
          description: jackfield connections get has the reason.
      - alert: JackfieldCallsFailing
        expr: |
          sum by (job, connection) (increase(jackfield_calls_total{outcome=~"server_error|unavailable|timeout|unknown"}[10m])) > 10
            > 0.1 * sum by (job, connection) (increase(jackfield_calls_total[10m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "More than a tenth of the calls to {{ $labels.connection }} fail."
          description: jackfield calls lists them with their outcomes.
      - alert: JackfieldRunsFailing
        expr: max by (job) (jackfield_runs_recent{status="failed"}) > 5 > max by (job) (jackfield_runs_recent{status="completed"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Most runs fail.
          description: jackfield runs list has the reasons, such as a budget; jackfield doctor tries each model.
      - alert: JackfieldCertificateExpiring
        expr: jackfield_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The TLS certificate of {{ $labels.instance }} expires within a week."
          description: Renew its files. With --acme, check that port 443 still leads to Jackfield.
      - alert: JackfieldFilesRunningOut
        expr: process_open_fds{job="jackfield"} > 0.8 * process_max_fds
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses four fifths of its open files."
          description: Each stream takes one. Raise the limit, or add a replica.
