# Run with: promtool test rules deploy/alerts.test.yml
# Each alert is quiet until its time, and then fires for "bad" alone.
rule_files:
  - alerts.yml

tests:
  - name: Exactly half is quiet, and so is a young plan on which work moves
    interval: 1m
    input_series:
      - { series: 'task_graph_blocked_ratio{store="bad"}', values: 0.6x10 }
      - { series: 'task_graph_blocked_ratio{store="good"}', values: 0.5x10 }
      - { series: 'task_execution_concurrency{store="bad"}', values: 1x10 }
      - { series: 'task_graph_tasks_stale{store="bad"}', values: 1x10 }
      - { series: 'task_execution_success_total{store="bad"}', values: 7x10 }
      - { series: 'task_graph_blocked_ratio{store="busy"}', values: 0.9x10 }
      - { series: 'task_execution_concurrency{store="busy"}', values: 1x10 }
      - { series: 'task_graph_tasks_stale{store="busy"}', values: 0x10 }
      - { series: 'task_execution_success_total{store="busy"}', values: 0x10 }
      - { series: 'task_graph_blocked_ratio{store="quick"}', values: 0.9x10 }
      - { series: 'task_execution_concurrency{store="quick"}', values: 0x10 }
      - { series: 'task_graph_tasks_stale{store="quick"}', values: 0x10 }
      - { series: 'task_execution_success_total{store="quick"}', values: 0+5x10 }
    alert_rule_test:
      - { alertname: TaskGraphHighBlockedRatio, eval_time: 4m, exp_alerts: [] }
      - alertname: TaskGraphHighBlockedRatio
        eval_time: 5m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "60% of bad is blocked, and no work is moving"
              description: "`taskweb plan` names the tasks that hold up the most."

  - name: A cycle that is gone within the minute is quiet
    interval: 1m
    input_series:
      - { series: 'task_graph_dependencies_cycles{store="bad"}', values: 1x5 }
      - { series: 'task_graph_dependencies_cycles{store="good"}', values: 1 0x4 }
    alert_rule_test:
      - { alertname: TaskGraphCycleDetected, eval_time: 30s, exp_alerts: [] }
      - alertname: TaskGraphCycleDetected
        eval_time: 1m
        exp_alerts:
          - exp_labels: { store: bad, severity: critical }
            exp_annotations:
              summary: "Tasks in bad wait for each other"
              description: "`taskweb doctor` shows the cycle. Remove one of its dependencies."

  - name: A file caught half-written is quiet
    interval: 1m
    input_series:
      - { series: 'task_graph_tasks_invalid{store="bad"}', values: 1x5 }
      - { series: 'task_graph_tasks_invalid{store="good"}', values: 1 0x4 }
    alert_rule_test:
      - { alertname: TaskGraphDamagedFiles, eval_time: 1m, exp_alerts: [] }
      - alertname: TaskGraphDamagedFiles
        eval_time: 2m
        exp_alerts:
          - exp_labels: { store: bad, severity: critical }
            exp_annotations:
              summary: "bad has task files that cannot be read"
              description: "`taskweb doctor` names each file and the cause."

  - name: Work that is freed in time is quiet
    interval: 1m
    input_series:
      - { series: 'task_graph_tasks_stuck{store="bad"}', values: 2x40 }
      - { series: 'task_graph_tasks_stuck{store="good"}', values: 2x20 0x20 }
    alert_rule_test:
      - { alertname: TaskGraphStuckWork, eval_time: 29m, exp_alerts: [] }
      - alertname: TaskGraphStuckWork
        eval_time: 30m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "bad has work that only a person can free"
              description: "`taskweb why ID` shows the failed, abandoned or missing task at the root."

  - name: A request that is answered in time is quiet
    interval: 1m
    input_series:
      - { series: 'task_graph_requests_waiting{store="bad", kind="review"}', values: 1x40 }
      - { series: 'task_graph_requests_waiting{store="bad", kind="question"}', values: 1x20 0x20 }
    alert_rule_test:
      - { alertname: TaskGraphWaitingForPerson, eval_time: 29m, exp_alerts: [] }
      - alertname: TaskGraphWaitingForPerson
        eval_time: 30m
        exp_alerts:
          - exp_labels: { store: bad, kind: review, severity: warning }
            exp_annotations:
              summary: "A review in bad waits for a person"
              description: "It is under Needs attention on the dashboard."

  - name: One failure in twenty is quiet, also among reviews, and so is no work at all
    interval: 1m
    input_series:
      - { series: 'task_execution_failure_total{store="bad"}', values: 0+1x20 }
      - { series: 'task_execution_failure_total{store="good"}', values: 0+1x20 }
      - { series: 'task_execution_success_total{store="bad"}', values: 0+3x20 }
      - { series: 'task_execution_success_total{store="good"}', values: 0+19x20 }
      - { series: 'task_execution_failure_total{store="idle"}', values: 5x20 }
      - { series: 'task_execution_success_total{store="idle"}', values: 5x20 }
      - { series: 'task_execution_waiting_total{store="bad"}', values: 0x20 }
      - { series: 'task_execution_waiting_total{store="good"}', values: 0x20 }
      - { series: 'task_execution_waiting_total{store="idle"}', values: 0x20 }
      - { series: 'task_execution_failure_total{store="reviewed"}', values: 0+1x20 }
      - { series: 'task_execution_success_total{store="reviewed"}', values: 0x20 }
      - { series: 'task_execution_waiting_total{store="reviewed"}', values: 0+19x20 }
    alert_rule_test:
      - { alertname: TaskExecutionFailureRate, eval_time: 10m, exp_alerts: [] }
      - alertname: TaskExecutionFailureRate
        eval_time: 11m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "25% of the work in bad fails"
              description: "Read the failed tasks' reasons, then `taskweb retry ID`."

  - name: An owner who comes back is quiet
    interval: 1m
    input_series:
      - { series: 'task_graph_tasks_stale{store="bad"}', values: 1x10 }
      - { series: 'task_graph_tasks_stale{store="good"}', values: 1x3 0x6 }
    alert_rule_test:
      - { alertname: TaskExecutionStaleClaims, eval_time: 4m, exp_alerts: [] }
      - alertname: TaskExecutionStaleClaims
        eval_time: 5m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "An agent in bad holds a task and has gone silent"
              description: "If the agent has ended, `taskweb release --force ID`."

  - name: Busy agents and quick ones are quiet; a silent one is not
    interval: 1m
    input_series:
      - { series: 'task_graph_tasks_ready{store="bad"}', values: 3x40 }
      - { series: 'task_execution_concurrency{store="bad"}', values: 1x40 }
      - { series: 'task_graph_tasks_stale{store="bad"}', values: 1x40 }
      - { series: 'task_execution_total{store="bad"}', values: 7x40 }
      - { series: 'task_graph_tasks_ready{store="busy"}', values: 3x40 }
      - { series: 'task_execution_concurrency{store="busy"}', values: 1x40 }
      - { series: 'task_graph_tasks_stale{store="busy"}', values: 0x40 }
      - { series: 'task_execution_total{store="busy"}', values: 7x40 }
      - { series: 'task_graph_tasks_ready{store="quick"}', values: 3x40 }
      - { series: 'task_execution_concurrency{store="quick"}', values: 0x40 }
      - { series: 'task_graph_tasks_stale{store="quick"}', values: 0x40 }
      - { series: 'task_execution_total{store="quick"}', values: 0+5x40 }
      - { series: 'task_graph_tasks_ready{store="done"}', values: 0x40 }
      - { series: 'task_execution_concurrency{store="done"}', values: 0x40 }
      - { series: 'task_graph_tasks_stale{store="done"}', values: 0x40 }
      - { series: 'task_execution_total{store="done"}', values: 7x40 }
    alert_rule_test:
      - { alertname: TaskExecutionReadyWorkUnclaimed, eval_time: 29m, exp_alerts: [] }
      - alertname: TaskExecutionReadyWorkUnclaimed
        eval_time: 30m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "bad has ready tasks and nobody working"
              description: "Start an agent, or check the labels that the running ones ask for."

  - name: Short waits are quiet
    interval: 1m
    input_series:
      - {
          series: 'task_persistence_lock_wait_seconds_bucket{store="bad", le="1.0"}',
          values: 0+90x10,
        }
      - {
          series: 'task_persistence_lock_wait_seconds_bucket{store="bad", le="2.5"}',
          values: 0+100x10,
        }
      - {
          series: 'task_persistence_lock_wait_seconds_bucket{store="bad", le="+Inf"}',
          values: 0+100x10,
        }
      - {
          series: 'task_persistence_lock_wait_seconds_bucket{store="good", le="1.0"}',
          values: 0+100x10,
        }
      - {
          series: 'task_persistence_lock_wait_seconds_bucket{store="good", le="2.5"}',
          values: 0+100x10,
        }
      - {
          series: 'task_persistence_lock_wait_seconds_bucket{store="good", le="+Inf"}',
          values: 0+100x10,
        }
    alert_rule_test:
      - { alertname: TaskPersistenceSlowLocks, eval_time: 5m, exp_alerts: [] }
      - alertname: TaskPersistenceSlowLocks
        eval_time: 6m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "Writers wait over a second for the lock of bad"
              description: "Look for a slow disk, or a program that holds the lock for long."

  - name: Brief holds are quiet
    interval: 1m
    input_series:
      - { series: 'task_persistence_lock_held_seconds{store="bad"}', values: 0 10 70 }
      - { series: 'task_persistence_lock_held_seconds{store="good"}', values: 0.01 2 0 }
    alert_rule_test:
      - { alertname: TaskPersistenceLockHeld, eval_time: 1m, exp_alerts: [] }
      - alertname: TaskPersistenceLockHeld
        eval_time: 2m
        exp_alerts:
          - exp_labels: { store: bad, severity: critical }
            exp_annotations:
              summary: "One program has held the lock of bad for over 30 seconds"
              description: "Nobody else can write. The store's page in the admin names the holder."

  - name: Old failures are quiet
    interval: 1m
    input_series:
      - { series: 'task_persistence_errors_total{store="bad"}', values: 0 0 1 }
      - { series: 'task_persistence_errors_total{store="good"}', values: 4x2 }
      - { series: 'task_persistence_lock_timeouts_total{store="bad"}', values: 0x2 }
      - { series: 'task_persistence_lock_timeouts_total{store="good"}', values: 2x2 }
    alert_rule_test:
      - { alertname: TaskPersistenceWritesFailing, eval_time: 1m, exp_alerts: [] }
      - alertname: TaskPersistenceWritesFailing
        eval_time: 2m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "Writes to bad have failed"
              description: "The store's page in the admin lists the errors and lock timeouts."

  - name: A store that recovers is quiet
    interval: 1m
    input_series:
      - { series: 'taskweb_store_up{store="bad"}', values: 0x5 }
      - { series: 'taskweb_store_up{store="good"}', values: 0 1x4 }
    alert_rule_test:
      - { alertname: TaskwebStoreUnreadable, eval_time: 1m, exp_alerts: [] }
      - alertname: TaskwebStoreUnreadable
        eval_time: 2m
        exp_alerts:
          - exp_labels: { store: bad, severity: critical }
            exp_annotations:
              summary: "The server cannot read bad"
              description: "Its other metrics are out of date. The store's page in the admin has the cause."

  - name: A thread that recovers is quiet
    interval: 1m
    input_series:
      - { series: 'taskweb_thread_up{thread="bad"}', values: 0x5 }
      - { series: 'taskweb_thread_up{thread="good"}', values: 0 1x4 }
    alert_rule_test:
      - { alertname: TaskwebThreadDown, eval_time: 1m, exp_alerts: [] }
      - alertname: TaskwebThreadDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { thread: bad, severity: critical }
            exp_annotations:
              summary: "The server's bad thread keeps failing"
              description: "The server's log has the error."

  - name: A restart is quiet
    interval: 1m
    input_series:
      - { series: 'up{job="taskweb", instance="bad"}', values: 0x5 }
      - { series: 'up{job="taskweb", instance="good"}', values: 0 1x4 }
    alert_rule_test:
      - { alertname: TaskwebDown, eval_time: 1m, exp_alerts: [] }
      - alertname: TaskwebDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: taskweb, instance: bad, severity: critical }
            exp_annotations:
              summary: "Prometheus cannot scrape bad"
              description: "No other Taskweb alert can fire until it does."

  - name: A wipe that is made good at once is quiet
    interval: 1m
    input_series:
      - { series: 'taskweb_store_wiped{store="bad"}', values: 1x5 }
      - { series: 'taskweb_store_wiped{store="good"}', values: 1 0x4 }
    alert_rule_test:
      - { alertname: TaskwebStoreWiped, eval_time: 30s, exp_alerts: [] }
      - alertname: TaskwebStoreWiped
        eval_time: 1m
        exp_alerts:
          - exp_labels: { store: bad, severity: critical }
            exp_annotations:
              summary: "Files of bad were deleted"
              description: "`taskweb restore latest` brings the tasks back."

  - name: Requests that are each answered in time are quiet
    interval: 1m
    input_series:
      - { series: 'task_graph_oldest_request_age_seconds{store="bad"}', values: 14100+60x10 }
      - { series: 'task_graph_oldest_request_age_seconds{store="good"}', values: 14100+60x3 0+60x6 }
    alert_rule_test:
      - { alertname: TaskGraphRequestOverdue, eval_time: 5m, exp_alerts: [] }
      - alertname: TaskGraphRequestOverdue
        eval_time: 6m
        exp_alerts:
          - exp_labels: { store: bad, severity: critical }
            exp_annotations:
              summary: "A request in bad has waited for 4h 1m 0s"
              description: "`taskweb status` lists what waits for a person."

  - name: A short pause is quiet, and so is a run that finishes up
    interval: 1m
    input_series:
      - { series: 'task_runners{store="bad", state="paused"}', values: 1x20 }
      - { series: 'task_runners{store="good", state="paused"}', values: 1x10 0x10 }
      - { series: 'task_runners{store="good", state="finishing"}', values: 1x20 }
    alert_rule_test:
      - { alertname: TaskRunnerPaused, eval_time: 14m, exp_alerts: [] }
      - alertname: TaskRunnerPaused
        eval_time: 15m
        exp_alerts:
          - exp_labels: { store: bad, state: paused, severity: warning }
            exp_annotations:
              summary: "A run in bad is paused"
              description: "`taskweb runners` says why."

  - name: A merge queue that moves is quiet
    interval: 1m
    input_series:
      - { series: 'task_runner_merge_queue_length{store="bad"}', values: 1x40 }
      - { series: 'task_execution_success_total{store="bad"}', values: 7x40 }
      - { series: 'task_runner_merge_queue_length{store="good"}', values: 9x40 }
      - { series: 'task_execution_success_total{store="good"}', values: 0+1x40 }
    alert_rule_test:
      - { alertname: TaskRunnerMergeQueueStalled, eval_time: 29m, exp_alerts: [] }
      - alertname: TaskRunnerMergeQueueStalled
        eval_time: 30m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "Work waits in a merge queue of bad, and none is merged"
              description: "`taskweb runners` shows the check that is running."

  - name: A large total that grows slowly is quiet
    interval: 1m
    input_series:
      - { series: 'task_agent_cost_dollars_total{store="bad"}', values: 0+1x60 }
      - { series: 'task_agent_cost_dollars_total{store="good"}', values: 900+0.5x60 }
    alert_rule_test:
      - { alertname: TaskAgentSpendHigh, eval_time: 45m, exp_alerts: [] }
      - alertname: TaskAgentSpendHigh
        eval_time: 60m
        exp_alerts:
          - exp_labels: { store: bad, severity: warning }
            exp_annotations:
              summary: "Agents in bad have spent over $50 in an hour"
              description: "Insights shows the cost of each task. `taskweb run --budget` sets a limit."

  - name: A receiver that comes back is quiet
    interval: 1m
    input_series:
      - { series: 'taskweb_notification_failures{target="bad"}', values: 1+1x20 }
      - { series: 'taskweb_notification_failures{target="good"}', values: 1x10 0x10 }
    alert_rule_test:
      - { alertname: TaskwebNotificationsFailing, eval_time: 14m, exp_alerts: [] }
      - alertname: TaskwebNotificationsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: { target: bad, severity: warning }
            exp_annotations:
              summary: "Notifications do not reach bad"
              description: "The delivery log in the admin has the cause."
