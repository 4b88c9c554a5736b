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
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: retail-north
  description: A part of retail
spec:
  type: team
  parent: retail
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: help-desk
  description: A team to put on access lists
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: platform-member
spec:
  memberOf: [platform]
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: retail-member
spec:
  memberOf: [retail]
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: retail-north-member
spec:
  memberOf: [retail-north]
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: help-desk-member
spec:
  memberOf: [help-desk]
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: contractor
spec:
  memberOf: []
