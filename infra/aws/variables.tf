variable "name" {
  description = "Of the Helm release. It also starts the names of the database and the roles."
  type        = string
  default     = "bowlsight"
}

variable "namespace" {
  description = "Of the Helm release."
  type        = string
  default     = "bowlsight"
}

variable "bucket" {
  description = "The name of the bucket to create."
  type        = string
}

variable "oidc_provider_arn" {
  description = "The EKS cluster's identity provider in IAM."
  type        = string

  validation {
    condition     = can(regex("^arn:[^:]+:iam::\\d{12}:oidc-provider/.+", var.oidc_provider_arn))
    error_message = "Give the provider's ARN, not its URL."
  }
}

variable "vpc_id" {
  description = "The cluster's."
  type        = string
}

variable "subnet_ids" {
  description = "Private subnets for the database, in two zones or more."
  type        = list(string)
}

variable "node_security_group_id" {
  description = "Only its members can reach the database."
  type        = string
}

variable "database_password" {
  description = "It is sent to RDS, and kept in neither the plan nor the state."
  type        = string
  sensitive   = true
  ephemeral   = true
}

variable "database_password_version" {
  description = "Raise it to send a new password."
  type        = number
  default     = 1
}

variable "database_class" {
  description = "The RDS instance's."
  type        = string
  default     = "db.m7g.large"
}

variable "days_kept" {
  description = "For old object versions and database backups. An erased household's rows stay in a backup this long."
  type        = number
  default     = 14

  validation {
    condition     = var.days_kept >= 1 && var.days_kept <= 35
    error_message = "RDS keeps backups for 1 to 35 days."
  }
}
