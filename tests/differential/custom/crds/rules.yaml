# CEL rules on every kind of value. The libraries that they call need Kubernetes 1.34.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: policies.seeds.example.com}
spec:
  group: seeds.example.com
  scope: Namespaced
  names: {kind: Policy, plural: policies}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - {rule: "self.metadata.name.startsWith('policy')", message: the name must start with policy, fieldPath: .spec}
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - rule: self.min <= self.max
              messageExpression: "'min is %d, above max'.format([self.min])"
              fieldPath: .min
              reason: FieldValueForbidden
            - rule: "!has(self.namespace) || self.?x__dash__prefix.orValue(self.namespace).startsWith(self.__namespace__)"
            - rule: "!has(self.start) || !has(self.end) || self.start + self.timeout < self.end"
            - rule: "!has(self.gateway) || cidr(self.network).containsIP(self.gateway)"
            - rule: "!has(self.zones) || !has(self.backupZones) || self.zones == self.backupZones"
            properties:
              min: {type: integer, default: 0}
              max: {type: integer}
              ratio: {type: number, x-kubernetes-validations: [{rule: self * 2.0 < 100.0}]}
              namespace: {type: string, maxLength: 63}
              x-prefix: {type: string, nullable: true, maxLength: 63}
              surge:
                x-kubernetes-int-or-string: true
                x-kubernetes-validations: [{rule: "type(self) == string ? self.matches('^\\\\d+%$') : 100 / self > 1"}]
              timeout: {type: string, format: duration, default: 1m, x-kubernetes-validations: [{rule: self >= duration('1s')}]}
              start: {type: string, format: date-time}
              end: {type: string, format: date}
              token: {type: string, format: byte, x-kubernetes-validations: [{rule: self.size() >= 4}]}
              interval: {type: string, x-kubernetes-validations: [{rule: duration(self) > duration('1m')}]}
              memory:
                type: string
                maxLength: 32
                x-kubernetes-validations: [{rule: quantity(self).isInteger() && quantity(self).isLessThan(quantity('1Ti'))}]
              endpoint:
                type: string
                maxLength: 400
                x-kubernetes-validations: [{rule: "url(self).getScheme() == 'https' && url(self).getHostname().size() > 3"}]
              network: {type: string, maxLength: 50, x-kubernetes-validations: [{rule: isCIDR(self)}]}
              gateway: {type: string, maxLength: 50}
              version: {type: string, maxLength: 80, x-kubernetes-validations: [{rule: "semver(self, true).major() >= 1"}]}
              account:
                type: string
                maxLength: 300
                x-kubernetes-validations: [{rule: "!format.dns1123LabelPrefix().validate(self).hasValue()"}]
              zones: {type: array, maxItems: 8, x-kubernetes-list-type: set, items: {type: string, maxLength: 16}}
              backupZones: {type: array, maxItems: 8, x-kubernetes-list-type: set, items: {type: string, maxLength: 16}}
              steps:
                type: array
                maxItems: 16
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-validations:
                - {rule: "self.map(step, step.weight).sum() <= 100", message: the weights must add up to 100 at most}
                - rule: "self.all(i, step, !has(step.after) || self.exists(j, other, j < i && other.name == step.after))"
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, maxLength: 32, x-kubernetes-validations: [{rule: self == oldSelf}]}
                    weight: {type: integer, default: 0}
                    after: {type: string, maxLength: 32}
              quotas:
                type: object
                maxProperties: 8
                x-kubernetes-validations: [{rule: "self.all(key, key == key.lowerAscii()) && self['small'] < 10"}]
                additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self % 3 != 0}]}
              owner:
                type: string
                x-kubernetes-validations: [{rule: oldSelf.hasValue() || self.size() < 6, optionalOldSelf: true}]
