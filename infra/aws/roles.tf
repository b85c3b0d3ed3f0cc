locals {
  issuer = split(":oidc-provider/", var.oidc_provider_arn)[1]

  households = ["captures", "fleet", "inbox", "photos", "quarantine"]
  platform   = concat(local.households, ["datasets", "jobs", "releases", "training"])

  # The chart's service accounts, and the prefixes that they may use. The API, which faces the world, cannot change a model.
  roles = {
    api    = { accounts = ["api"], writes = local.households, reads = ["releases"] }
    batch  = { accounts = ["batch", "batch-head"], writes = local.platform, reads = [] }
    flows  = { accounts = ["flows"], writes = local.platform, reads = [] }
    mlflow = { accounts = ["mlflow"], writes = ["mlflow"], reads = [] }
  }
}

resource "aws_iam_role" "workload" {
  for_each = local.roles

  name = "${var.name}-${each.key}"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = var.oidc_provider_arn }
      Condition = {
        StringEquals = {
          "${local.issuer}:aud" = "sts.amazonaws.com"
          "${local.issuer}:sub" = [for account in each.value.accounts : "system:serviceaccount:${var.namespace}:${var.name}-${account}"]
        }
      }
    }]
  })
}

resource "aws_iam_role_policy" "objects" {
  for_each = local.roles

  name = "objects"
  role = aws_iam_role.workload[each.key].id
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        # On the whole bucket, or S3 answers 403 for a key that is merely missing.
        Effect   = "Allow"
        Action   = ["s3:GetBucketLocation", "s3:ListBucket", "s3:ListBucketVersions"]
        Resource = [aws_s3_bucket.objects.arn]
      },
      {
        Effect   = "Allow"
        Action   = ["s3:GetObject", "s3:GetObjectVersion"]
        Resource = [for prefix in concat(each.value.writes, each.value.reads) : "${aws_s3_bucket.objects.arn}/${prefix}/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["s3:AbortMultipartUpload", "s3:DeleteObject", "s3:DeleteObjectVersion", "s3:PutObject"]
        Resource = [for prefix in each.value.writes : "${aws_s3_bucket.objects.arn}/${prefix}/*"]
      },
    ]
  })
}
