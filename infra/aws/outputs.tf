output "values" {
  description = "For the chart: tofu output -raw values > cloud.yaml"
  value = templatefile("${path.module}/values.yaml.tftpl", {
    name   = var.name
    host   = aws_db_instance.postgres.address
    user   = aws_db_instance.postgres.username
    bucket = var.bucket
    region = aws_s3_bucket.objects.bucket_region
    roles  = jsonencode({ for name, role in aws_iam_role.workload : name => { "eks.amazonaws.com/role-arn" = role.arn } })
  })
}
