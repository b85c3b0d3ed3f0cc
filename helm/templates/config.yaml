apiVersion: v1
kind: ConfigMap
metadata: {{- include "bowlsight.metadata" (list . "config") | nindent 2 }}
data:
  # Without this file in its home, a Ray head probes the clouds' metadata addresses.
  ray_bootstrap_config.yaml: "{}"
  mlflow-auth.ini: |
    [mlflow]
    default_permission = NO_PERMISSIONS
    database_uri = {{ include "bowlsight.databaseUrl" (list . "psycopg" "mlflow") }}
    admin_username = admin
    auth_cache_ttl_seconds = 60
