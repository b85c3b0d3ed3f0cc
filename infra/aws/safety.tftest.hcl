# The real provider's schemas and checks, with no account behind it.
mock_provider "aws" {
  mock_resource "aws_s3_bucket" {
    defaults = { arn = "arn:aws:s3:::photos", bucket_region = "eu-west-1" }
  }

  mock_resource "aws_db_instance" {
    defaults = { address = "db.example.com" }
  }
}

variables {
  bucket                 = "photos"
  oidc_provider_arn      = "arn:aws:iam::123456789012:oidc-provider/issuer.example.com/id/1"
  vpc_id                 = "vpc-1"
  subnet_ids             = ["subnet-1", "subnet-2"]
  node_security_group_id = "sg-1"
  database_password      = "only for this test"
}

run "roles_and_values" {
  assert {
    condition     = !strcontains(jsonencode(jsondecode(aws_iam_role_policy.objects["api"].policy).Statement[2]), "releases")
    error_message = "The API must not be able to change a model."
  }

  assert {
    condition     = strcontains(aws_iam_role.workload["batch"].assume_role_policy, "\"issuer.example.com/id/1:sub\":[\"system:serviceaccount:bowlsight:bowlsight-batch\",")
    error_message = "A role must trust only its own service accounts."
  }

  assert {
    condition     = yamldecode(output.values).serviceAccounts.mlflow["eks.amazonaws.com/role-arn"] == aws_iam_role.workload["mlflow"].arn
    error_message = "The chart must be given the roles."
  }

  assert {
    condition     = yamldecode(output.values).postgres.host == "db.example.com"
    error_message = "The chart must be given the database."
  }
}

run "a_url_is_no_arn" {
  command = plan

  variables {
    oidc_provider_arn = "https://issuer.example.com/id/1"
  }

  expect_failures = [var.oidc_provider_arn]
}
