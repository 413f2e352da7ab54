# Has Argo CD take a resource's health from statline's fields. Merge it into the ConfigMap that Argo CD has:
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-health.yaml
#
# For another kind, repeat the entry with its GROUP_KIND in the key. The script stays the same.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.k0rdent.mirantis.com_ClusterDeployment: |
    local status = obj.status or {}
    local word = status.shortStatus
    if word == nil then
      return {status = "Progressing", message = "statline has not reported on it"}
    end

    if word == "Ready" then
      if status.readyGeneration ~= nil and status.readyGeneration == obj.metadata.generation then
        return {status = "Healthy", message = word}
      end
      return {status = "Progressing", message = "Ready, but not yet for this spec"}
    end

    local message = status.errorSummary
    if message == nil or message == "" then
      message = status.shortStatusReason or word
    end
    if word == "Failed" or word == "Degraded" then
      -- The latest spec may be the repair.
      if status.shortStatusGeneration ~= nil and status.shortStatusGeneration ~= obj.metadata.generation then
        return {status = "Progressing", message = word .. " before this spec: " .. message}
      end
      return {status = "Degraded", message = message}
    end
    if word == "Paused" or word == "DryRun" then
      return {status = "Suspended", message = message}
    end
    -- Unknown is here too: it often passes, and a sync should wait for it.
    return {status = "Progressing", message = message}
