groups:
  - name: taskweb-graph
    rules:
      # Most of a young plan is blocked, which is no trouble while agents work through it.
      - alert: TaskGraphHighBlockedRatio
        expr: |
          task_graph_blocked_ratio > 0.5
            unless task_execution_concurrency > task_graph_tasks_stale
            unless increase(task_execution_success_total[5m]) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.store }} is blocked, and no work is moving"
          description: "`taskweb plan` names the tasks that hold up the most."

      - alert: TaskGraphCycleDetected
        expr: task_graph_dependencies_cycles > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Tasks in {{ $labels.store }} wait for each other"
          description: "`taskweb doctor` shows the cycle. Remove one of its dependencies."

      - alert: TaskGraphDamagedFiles
        expr: task_graph_tasks_invalid > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.store }} has task files that cannot be read"
          description: "`taskweb doctor` names each file and the cause."

      - alert: TaskGraphStuckWork
        expr: task_graph_tasks_stuck > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.store }} has work that only a person can free"
          description: "`taskweb why ID` shows the failed, abandoned or missing task at the root."

      - alert: TaskGraphWaitingForPerson
        expr: task_graph_requests_waiting > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "A {{ $labels.kind }} in {{ $labels.store }} waits for a person"
          description: "It is under Needs attention on the dashboard."

      - alert: TaskGraphRequestOverdue
        expr: task_graph_oldest_request_age_seconds > 4 * 3600
        labels:
          severity: critical
        annotations:
          summary: "A request in {{ $labels.store }} has waited for {{ $value | humanizeDuration }}"
          description: "`taskweb status` lists what waits for a person."

  - name: taskweb-work
    rules:
      # The window is long because a task takes an agent many minutes.
      - alert: TaskExecutionFailureRate
        expr: |
          rate(task_execution_failure_total[30m])
            / (
              rate(task_execution_failure_total[30m])
                + rate(task_execution_success_total[30m])
                + rate(task_execution_waiting_total[30m])
            )
            > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the work in {{ $labels.store }} fails"
          description: "Read the failed tasks' reasons, then `taskweb retry ID`."

      - alert: TaskExecutionStaleClaims
        expr: task_graph_tasks_stale > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "An agent in {{ $labels.store }} holds a task and has gone silent"
          description: "If the agent has ended, `taskweb release --force ID`."

      # Agents that are all busy are not idle, and nor are ones that finish between two scrapes.
      - alert: TaskExecutionReadyWorkUnclaimed
        expr: |
          task_graph_tasks_ready > 0
            unless task_execution_concurrency > task_graph_tasks_stale
            unless increase(task_execution_total[5m]) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.store }} has ready tasks and nobody working"
          description: "Start an agent, or check the labels that the running ones ask for."

  - name: taskweb-runs
    rules:
      - alert: TaskRunnerPaused
        expr: task_runners{state="paused"} > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "A run in {{ $labels.store }} is paused"
          description: "`taskweb runners` says why."

      # A long queue that moves is no trouble.
      - alert: TaskRunnerMergeQueueStalled
        expr: |
          task_runner_merge_queue_length > 0
            unless increase(task_execution_success_total[10m]) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "Work waits in a merge queue of {{ $labels.store }}, and none is merged"
          description: "`taskweb runners` shows the check that is running."

      # Set this to what an hour may cost you.
      - alert: TaskAgentSpendHigh
        expr: increase(task_agent_cost_dollars_total[1h]) > 50
        labels:
          severity: warning
        annotations:
          summary: "Agents in {{ $labels.store }} have spent over $50 in an hour"
          description: "Insights shows the cost of each task. `taskweb run --budget` sets a limit."

  - name: taskweb-storage
    rules:
      - alert: TaskPersistenceSlowLocks
        expr: histogram_quantile(0.99, rate(task_persistence_lock_wait_seconds_bucket[5m])) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Writers wait over a second for the lock of {{ $labels.store }}"
          description: "Look for a slow disk, or a program that holds the lock for long."

      - alert: TaskPersistenceLockHeld
        expr: task_persistence_lock_held_seconds > 30
        labels:
          severity: critical
        annotations:
          summary: "One program has held the lock of {{ $labels.store }} for over 30 seconds"
          description: "Nobody else can write. The store's page in the admin names the holder."

      - alert: TaskPersistenceWritesFailing
        expr: |
          increase(task_persistence_errors_total[10m])
            + increase(task_persistence_lock_timeouts_total[10m])
            > 0
        labels:
          severity: warning
        annotations:
          summary: "Writes to {{ $labels.store }} have failed"
          description: "The store's page in the admin lists the errors and lock timeouts."

      - alert: TaskwebStoreUnreadable
        expr: taskweb_store_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "The server cannot read {{ $labels.store }}"
          description: "Its other metrics are out of date. The store's page in the admin has the cause."

      - alert: TaskwebStoreWiped
        expr: taskweb_store_wiped == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Files of {{ $labels.store }} were deleted"
          description: "`taskweb restore latest` brings the tasks back."

      - alert: TaskwebThreadDown
        expr: taskweb_thread_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "The server's {{ $labels.thread }} thread keeps failing"
          description: "The server's log has the error."

      - alert: TaskwebNotificationsFailing
        expr: taskweb_notification_failures > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Notifications do not reach {{ $labels.target }}"
          description: "The delivery log in the admin has the cause."

      - alert: TaskwebDown
        expr: up{job="taskweb"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Prometheus cannot scrape {{ $labels.instance }}"
          description: "No other Taskweb alert can fire until it does."
