# An organisation for local use. `./dev start` gives each group its rights.
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: guest
spec:
  memberOf: [guests]
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: guests
  description: An ordinary team, which may have worker pods
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: platform
  description: The admins of every cluster
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: retail
  description: An ordinary team, which may not have worker pods
spec:
  type: team
  children: []
