openapi: 3.0.3
info: {title: Pets, version: 1.0}
servers:
  - url: https://elsewhere.test/{version}
    variables: {version: {default: v2}}
paths:
  /pets:
    get:
      operationId: listPets
      summary: 列出宠物
      tags: [pets]
      parameters:
        - {name: "filter[country]", in: query, schema: {type: string, enum: [no, se]}}
        - {name: limit, in: query, schema: {type: integer, default: 20, minimum: 0, exclusiveMinimum: true}}
    post:
      operationId: addPet
      summary: Add a pet
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Pet"
                - required: [name]
  /pets/{pet-id}:
    parameters:
      - {name: pet-id, in: path, required: true, schema: {type: integer}}
    delete:
      summary: Remove a pet
    put:
      operationId: replacePet
      requestBody: {$ref: "other.yaml#/Body"}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  schemas:
    Pet:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        born: {type: string, format: date, example: 2020-01-02}
        mother: {$ref: "#/components/schemas/Pet"}
