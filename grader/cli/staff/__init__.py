"""The commands that grade a class and manage its gradebook."""
