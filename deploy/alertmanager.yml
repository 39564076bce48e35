# Run with: alertmanager --config.file=deploy/alertmanager.yml
# Debian calls the program prometheus-alertmanager.
route:
  receiver: team
  group_by: [alertname, store]
  group_wait: 30s
  group_interval: 5m

receivers:
  # Put your own address here, or use email_configs, slack_configs or another kind of receiver.
  - name: team
    webhook_configs:
      - url: https://hooks.example.com/taskweb

inhibit_rules:
  # The other figures of a store that cannot be read are out of date.
  - source_matchers: [alertname = TaskwebStoreUnreadable]
    target_matchers: ["alertname !~ TaskwebStore.+"]
    equal: [instance, store]
