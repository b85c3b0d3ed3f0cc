{{- $ask := printf "import httpx; httpx.get('http://%s-api-serve-svc:8000/readyz', timeout=30).raise_for_status()" .Release.Name }}
{{- include "bowlsight.job" (dict
  "root" . "name" "test" "hook" "test" "account" "plain"
  "command" (list "python" "-c" $ask)
  "env" (include "bowlsight.env.basics" .)) }}
