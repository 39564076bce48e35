# Run with: prometheus --config.file=deploy/prometheus.yml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

# To be told of alerts, start Alertmanager on alertmanager.yml, and uncomment this.
# alerting:
#   alertmanagers:
#     - static_configs:
#         - targets: ["127.0.0.1:9093"]

scrape_configs:
  - job_name: taskweb
    static_configs:
      - targets: ["127.0.0.1:8700"]
    # A server that listens beyond loopback needs a token:
    #   taskweb token create prometheus --metrics > /etc/prometheus/taskweb.token
    # authorization:
    #   credentials_file: /etc/prometheus/taskweb.token
