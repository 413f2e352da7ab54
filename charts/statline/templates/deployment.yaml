{{- $regions := .Values.k0rdent.regions | default list }}
{{- $mountsCertificate := and .Values.admission.enabled .Values.admission.certManager.enabled }}
{{- $names := dict }}
{{- range $regions }}
  {{- if not $.Values.k0rdent.enabled }}{{ fail "k0rdent.regions needs k0rdent.enabled" }}{{ end }}
  {{- if hasKey $names .name }}{{ fail (printf "k0rdent.regions: %s is listed twice" .name) }}{{ end }}
  {{- $_ := set $names .name true }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "statline.metadata" . | nindent 2 }}
  annotations:
    # Argo CD then deletes this first, and the leader takes the overlays off while it still has its rights.
    argocd.argoproj.io/sync-wave: "1"
spec:
  replicas: {{ include "statline.replicas" . }}
  selector:
    matchLabels: {{- include "statline.selectorLabels" . | nindent 6 }}
  strategy:
    {{- if and .Values.hostNetwork (eq (include "statline.replicas" .) "1") }}
    # A new Pod cannot take the node's ports before the old one has gone. A rolling update that may lack its only Pod
    # would count as done at once.
    type: Recreate
    {{- else if .Values.hostNetwork }}
    # A new Pod cannot take the node's ports before the old one has gone.
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    # All new Pods start at once, so that two versions answer the webhook side by side only for a moment.
    type: RollingUpdate
    rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}
    {{- end }}
  template:
    metadata:
      labels:
        {{- include "statline.podLabels" (dict "root" . "own" (include "statline.selectorLabels" .)) | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "statline.name" . }}
      {{- include "statline.pod" . | nindent 6 }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      # A Pod stops within 5 s, unless it has to remove the values from a large fleet because its Deployment is deleted.
      terminationGracePeriodSeconds: 600
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          # A rollout's old Pods are about to go, so they must not count.
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "statline.selectorLabels" . | nindent 14 }}
      containers:
        - {{ include "statline.container" . | indent 10 | trim }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - run
            - --k0rdent={{ .Values.k0rdent.enabled }}
            {{- if not (dig "multiClusterServices" true .Values.k0rdent) }}
            - --multi-cluster-services=false
            {{- end }}
            {{- if include "statline.objectMetrics" . }}
            - --object-metrics
            {{- end }}
            - --provisioning-timeout={{ .Values.k0rdent.provisioningTimeout }}
            {{- range $regions }}
            - --region={{ .name }}=/etc/statline/regions/{{ .name }}
            {{- end }}
            - --keep-overlays={{ .Values.keepOverlays }}
            - --lease={{ include "statline.name" . }}
            - --deployment={{ include "statline.name" . }}
            {{- if .Values.keepOverlays }}
            - --cleanup-role={{ include "statline.clusterName" . }}-cleanup
            {{- end }}
            - --log-format={{ .Values.log.format }}
            - {{ print "--bind-address=" .Values.bindAddress | quote }}
            - --http-port={{ include "statline.httpPort" . }}
            {{- with .Values.scope.namespace }}
            - {{ print "--namespace=" . | quote }}
            {{- end }}
            {{- with include "statline.selector" . }}
            - {{ print "--selector=" . | quote }}
            {{- end }}
            {{- if .Values.admission.enabled }}
            - --webhook-port={{ include "statline.webhookPort" . }}
            - --webhook-configuration={{ include "statline.clusterName" . }}
            {{- if $mountsCertificate }}
            - --tls-cert=/etc/statline/tls/tls.crt
            - --tls-key=/etc/statline/tls/tls.key
            {{- else }}
            - --webhook-host={{ include "statline.name" . }}.{{ .Release.Namespace }}.svc
            {{- end }}
            - --grace-period={{ .Values.admission.gracePeriod }}
            {{- end }}
          ports:
            - name: http
              containerPort: {{ include "statline.httpPort" . }}
            {{- if .Values.admission.enabled }}
            - name: webhook
              containerPort: {{ include "statline.webhookPort" . }}
            {{- end }}
          # It is answered once the Pod is ready, so that an ordinary start fails no probe.
          startupProbe:
            httpGet: {path: /startupz, port: http}
            initialDelaySeconds: 2
            periodSeconds: 2
            timeoutSeconds: 60
            failureThreshold: 15
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          {{- if or $mountsCertificate $regions }}
          volumeMounts:
            {{- if $mountsCertificate }}
            - name: tls
              mountPath: /etc/statline/tls
              readOnly: true
            {{- end }}
            {{- if $regions }}
            - name: regions
              mountPath: /etc/statline/regions
              readOnly: true
            {{- end }}
      volumes:
        {{- if $mountsCertificate }}
        - name: tls
          secret:
            secretName: {{ include "statline.name" . }}-tls
        {{- end }}
        {{- if $regions }}
        # The kubelet keeps these files up to date. A Secret that is missing leaves its file out, and the Pod starts.
        - name: regions
          projected:
            sources:
              {{- range $regions }}
              - secret:
                  name: {{ quote .kubeconfigSecret.name }}
                  optional: true
                  items: [{key: {{ .kubeconfigSecret.key | default "kubeconfig" | quote }}, path: {{ quote .name }}}]
              {{- end }}
        {{- end }}
          {{- end }}
