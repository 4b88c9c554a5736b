{{- if .Values.poison }}
{{- fail (printf "the chart was poisoned with %v" .Values.poison) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name | quote }}
data:
  message: {{ .Values.message | quote }}
  chartVersion: {{ .Chart.Version | quote }}
  extra: {{ .Values.extra | quote }}
