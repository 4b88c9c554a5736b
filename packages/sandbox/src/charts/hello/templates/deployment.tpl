apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: {{ .Release.Name | quote }}
    spec:
      # httpd ignores SIGTERM as the first process.
      terminationGracePeriodSeconds: 1
      containers:
        - name: httpd
          image: {{ .Values.image | quote }}
          command:
            - sh
            - -c
            - mkdir /tmp/www && echo "$MESSAGE" > /tmp/www/index.html && exec httpd -f -p 8080 -h /tmp/www
          env:
            - name: MESSAGE
              value: {{ .Values.message | quote }}
          ports:
            - containerPort: 8080
          readinessProbe:
            periodSeconds: 1
            httpGet:
              port: 8080
