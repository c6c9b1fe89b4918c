# Alert rules for Prometheus. The scrape job must be named "hookwright".
# Counters are each node's own, so they are summed. Gauges describe the shared database, so the largest is taken.
groups:
  - name: hookwright
    rules:
      - alert: HookwrightDown
        expr: up{job="hookwright"} == 0 or absent(up{job="hookwright"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A Hookwright node cannot be scraped.

      - alert: HookwrightDatabaseDown
        expr: hookwright_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The database does not answer, so this node accepts and delivers nothing.

      - alert: HookwrightSheddingLoad
        expr: sum(rate(hookwright_requests_shed_total[5m])) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Senders get 503 because commits cannot keep up.

      - alert: HookwrightNotDelivering
        expr: sum(rate(hookwright_deliveries_created_total[10m])) > 0 and sum(rate(hookwright_attempts_total[10m])) == 0
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: Messages are accepted, but no node attempts any.

      - alert: HookwrightSlowAcknowledgement
        expr: histogram_quantile(0.99, sum by (le) (rate(hookwright_acknowledgement_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Commits take over a second, and providers may time out.

      - alert: HookwrightQueueDelay
        expr: histogram_quantile(0.5, sum by (le) (rate(hookwright_queue_delay_seconds_bucket{endpoint_kind!="pull"}[5m]))) > 60
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most attempts begin over a minute after they are due.

      - alert: HookwrightBacklogOld
        expr: max(hookwright_backlog_age_seconds) > 36 * 3600
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A delivery has outlived the default retry schedule. Look for a paused, unproved or unread endpoint.

      - alert: HookwrightAttemptsFailing
        expr: sum(rate(hookwright_attempts_total{result!="success"}[10m])) / sum(rate(hookwright_attempts_total[10m])) > 0.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: More than half of all attempts fail.

      - alert: HookwrightDeadLetters
        expr: sum(increase(hookwright_deliveries_ended_total{outcome="dead"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Deliveries became dead letters, and wait for a replay.

      - alert: HookwrightBreakerOpen
        expr: max(hookwright_open_breakers) > 0
        for: 30m
        labels: { severity: info }
        annotations:
          summary: An endpoint is only being probed.

      - alert: HookwrightSignaturesRefused
        expr: sum(increase(hookwright_signature_failures_total[10m])) + sum(increase(hookwright_stale_timestamps_total[10m])) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A source refuses requests. Check its secret and the clock.

      - alert: HookwrightMessagesRefused
        expr: sum(increase(hookwright_invalid_schemas_total[15m])) + sum(increase(hookwright_outbox_rejections_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A payload broke its schema, or a message from a transaction was rejected.

      - alert: HookwrightEventsMissed
        expr: sum(increase(hookwright_reconciliation_gaps_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: Reconciliation found events that never arrived as webhooks.
