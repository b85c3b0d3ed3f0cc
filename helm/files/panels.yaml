# The Grafana dashboard, two panels to a row. HERE stands for the release's namespace.
- {title: Visits in the last day, unit: short, query: "max by (release) (bowlsight_visits{HERE})"}
- {title: Visits with no name, unit: percentunit, query: "max by (release) (bowlsight_unknown_ratio{HERE})"}
- {title: Visits that owners corrected, unit: percentunit, query: "max by (release) (bowlsight_correction_ratio{HERE})"}
- {title: Frames rejected in the last day, unit: short, query: "max by (stage) (bowlsight_rejected_frames{HERE})"}
- title: Photos posted
  unit: reqps
  query: "sum by (rejected) (rate(replica:bowlsight_live_frames_total:max{HERE}[10m]))"
- title: Time in each step, 99th percentile
  unit: s
  query: "histogram_quantile(0.99, sum by (le, step) (rate(replica:bowlsight_step_seconds_bucket:max{HERE}[10m])))"
- {title: Uploads waiting, unit: short, query: "max(bowlsight_inbox_uploads{HERE})"}
- {title: Age of the oldest upload, unit: s, query: "max(bowlsight_inbox_oldest_seconds{HERE})"}
- {title: Stale galleries, unit: short, query: "max(bowlsight_stale_galleries{HERE})"}
- {title: Flows whose last run failed, unit: short, query: "max by (flow) (bowlsight_flow_failing{HERE})"}
