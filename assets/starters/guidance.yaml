# What the kinds that newcomers meet are for, and which kinds go with them.
# A key is a kind, followed by its group unless that is the core group.
Pod:
  purpose: Runs one or more containers together on one node. Nothing replaces a bare pod when it is lost, so let a controller make your pods.
  with:
    Deployment: keeps copies of a pod running
    Job: runs a pod until it succeeds
    Service: gives pods a stable address
Deployment.apps:
  purpose: Keeps a number of identical pods running and replaces them gradually when their template changes. This is the usual way to run an application.
  with:
    Service: gives its pods one stable address
    ConfigMap: holds their settings
    HorizontalPodAutoscaler: sets the number of pods from their load
StatefulSet.apps:
  purpose: Runs pods that each keep a name and a disk of their own across restarts, as databases need. Use a Deployment if the pods are interchangeable.
  with:
    Service: "gives each pod a DNS name, if it has `clusterIP: None`"
    StorageClass: decides which sort of disk each pod gets
DaemonSet.apps:
  purpose: Runs one pod on every node, or on every node that matches a selector. It suits log collectors and monitoring agents.
  with:
    ServiceAccount: is the identity that the agent calls the API with
    ConfigMap: holds the agent's settings
Job.batch:
  purpose: Runs a task to completion, and tries again if it fails. It suits migrations and batch work.
  with:
    CronJob: makes Jobs on a schedule
CronJob.batch:
  purpose: Makes a Job on a schedule, for backups, reports and cleaning up.
  with:
    Job: is what each run is
Service:
  purpose: Gives the pods that match its selector one DNS name and address, and spreads connections over those that are ready. By default it is reachable only inside the cluster.
  with:
    Deployment: runs the pods behind it
    Ingress: brings HTTP traffic to it from outside
Ingress.networking.k8s.io:
  purpose: Routes HTTP and HTTPS from outside the cluster to Services, by host and path. It does nothing unless the cluster runs an ingress controller.
  with:
    Service: receives the traffic
    Secret: holds the TLS certificate
    IngressClass: names the controller
NetworkPolicy.networking.k8s.io:
  purpose: Limits the connections to and from the pods that it selects. A pod that no policy selects is open to all. The cluster's network plugin must enforce it.
  with:
    Namespace: has the labels that a `namespaceSelector` matches
ConfigMap:
  purpose: Holds settings apart from the image. Pods read them as environment variables or as files. Variables change only when a container restarts.
  with:
    Deployment: uses it through `envFrom` or a volume
    Secret: is the same for confidential values
Secret:
  purpose: Holds passwords, tokens and keys, which pods read as environment variables or as files. Base64 hides nothing, so keep real values out of version control.
  with:
    Deployment: uses it through `env`, a volume or `imagePullSecrets`
    Ingress: takes its TLS certificate from one
Namespace:
  purpose: Groups objects so that names, permissions and quotas apply to one team or environment. Deleting it deletes all that it holds.
  with:
    ResourceQuota: caps what it may use
    RoleBinding: grants access to it
PersistentVolumeClaim:
  purpose: Asks for a disk that outlives the pods that mount it. In most clusters the disk is then made automatically.
  with:
    Deployment: mounts it through a `persistentVolumeClaim` volume
    StorageClass: decides which sort of disk it gets
PersistentVolume:
  purpose: Stands for one piece of storage. Write one only for storage that exists already; otherwise a claim has one made.
  with:
    PersistentVolumeClaim: binds it to a namespace for pods to mount
StorageClass.storage.k8s.io:
  purpose: Names a sort of disk and the driver that makes it on demand.
  with:
    PersistentVolumeClaim: picks it through `storageClassName`
ServiceAccount:
  purpose: Is the identity that a pod calls the Kubernetes API with. It may do almost nothing until a role is bound to it.
  with:
    Role: lists permissions
    RoleBinding: grants them to it
Role.rbac.authorization.k8s.io:
  purpose: Lists what may be done to which resources in one namespace. It can only allow, and has no effect until it is bound.
  with:
    RoleBinding: grants it to someone
    ClusterRole: is the same for the whole cluster
RoleBinding.rbac.authorization.k8s.io:
  purpose: Grants a Role or a ClusterRole to users, groups or service accounts, within one namespace.
  with:
    Role: lists the permissions
    ServiceAccount: is how a pod receives them
ClusterRole.rbac.authorization.k8s.io:
  purpose: Lists permissions that belong to no namespace, for resources such as nodes or for reuse in many namespaces.
  with:
    ClusterRoleBinding: grants it everywhere
    RoleBinding: grants it in one namespace
ClusterRoleBinding.rbac.authorization.k8s.io:
  purpose: Grants a ClusterRole in every namespace. Use a RoleBinding if one namespace is enough.
  with:
    ClusterRole: lists the permissions
    ServiceAccount: is how a pod receives them
HorizontalPodAutoscaler.autoscaling:
  purpose: Raises and lowers a workload's number of pods to keep a measure, such as CPU use, near a target. The cluster needs a metrics server.
  with:
    Deployment: is what it usually scales
PodDisruptionBudget.policy:
  purpose: Limits how many of an application's pods a node drain may evict at once. It does not guard against crashes or rolling updates.
  with:
    Deployment: runs the pods that it selects
ResourceQuota:
  purpose: Caps the CPU, memory, storage and number of objects that one namespace may use in total.
  with:
    LimitRange: supplies the requests that a quota makes compulsory
LimitRange:
  purpose: Sets default requests and limits, and bounds on them, for each container in a namespace.
  with:
    ResourceQuota: caps the namespace's total
CustomResourceDefinition.apiextensions.k8s.io:
  purpose: Adds a kind to the API, with a schema that the server enforces. The objects are only stored unless a controller acts on them.
  with:
    Deployment: runs the controller
    ClusterRole: lets it read the new kind
Gateway.gateway.networking.k8s.io:
  purpose: Opens ports for traffic from outside the cluster. Routes attach to it and say where the traffic goes.
  with:
    HTTPRoute: sends its HTTP traffic to Services
    GatewayClass: names the controller
HTTPRoute.gateway.networking.k8s.io:
  purpose: Sends the HTTP requests that reach a Gateway to Services, by host, path or header.
  with:
    Gateway: receives the traffic
    Service: is where it goes
